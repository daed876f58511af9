package database

import (
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"

	"aocitray/backend/platform/lazy"
)

// client is a database's own command.
type client struct {
	engine ServerKind
	// options gives the parameter that each one-letter option sets.
	options map[string]string
}

var clients = map[string]client{
	"psql":  {PostgreSQL, map[string]string{"-h": "host", "-p": "port", "-U": "user", "-d": "database"}},
	"gsql":  {OpenGauss, map[string]string{"-h": "host", "-p": "port", "-U": "user", "-d": "database", "-W": "password"}},
	"mysql": {MySQL, map[string]string{"-h": "host", "-P": "port", "-u": "user", "-D": "database", "-p": "password"}},
}

// continuation is the mark with which sh, cmd or PowerShell continues a command, also where the
// line end has become a space.
var continuation = lazy.Regexp(`\\\r?\n| [\\^\x60]\s`)

// readCommand reads the line that a console offers: PGPASSWORD=p psql -h db -U u app.
func readCommand(text string) (c connection, fits bool) {
	words, err := shlex.Split(continuation().ReplaceAllString(text, " "))
	if err != nil {
		return c, false
	}
	at := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	if at < 0 {
		return c, false
	}
	program, known := clients[strings.TrimSuffix(path.Base(words[at]), ".exe")]
	if !known {
		return c, false
	}
	for _, assignment := range words[:at] {
		name, value, _ := strings.Cut(assignment, "=")
		c.setVariable(name, value)
	}
	c.Engine = program.engine
	for rest := words[at+1:]; len(rest) > 0; {
		rest = program.readArgument(&c, rest)
	}
	// In place of the database's name there may be a whole connection string.
	for _, read := range []func(string) (connection, bool){readURL, readKeywords} {
		if inner, isString := read(c.Database); isString {
			c.Database = ""
			c.fillFrom(inner)
			break
		}
	}
	return c, true
}

// readArgument takes one argument, with the next if that is its value, and returns the rest.
func (p client) readArgument(c *connection, words []string) (rest []string) {
	word, rest := words[0], words[1:]
	var name, value string
	switch {
	case strings.HasPrefix(word, "--"):
		name, value, _ = strings.Cut(word[2:], "=")
	case strings.HasPrefix(word, "-") && len(word) >= 2:
		name, value = p.options[word[:2]], word[2:]
	case c.Database == "":
		name, value = "database", word
	case c.User == "":
		name, value = "user", word
	}
	// A password option with no value attached only makes these two commands ask for it.
	onlyAsks := strings.HasSuffix(name, "password") && p.engine != OpenGauss
	if name != "" && value == "" && !onlyAsks && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
		value, rest = rest[0], rest[1:]
	}
	if value != "" {
		c.set(name, value)
	}
	return rest
}
