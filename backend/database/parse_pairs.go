package database

import (
	"strings"

	"aocitray/backend/platform/lazy"
)

var (
	keywordPair = lazy.Regexp(`(?s)^(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s\\]|\\.)*))\s*`)
	backslashed = lazy.Regexp(`(?s)\\(.)`)

	// A list with semicolons is known by its first pair, since a password may have one in any form.
	semicolonStart = lazy.Regexp(`^(?:(pgsql|mysql):)?[A-Za-z][\w ]*=[^=;]*;\s*[A-Za-z][\w ]*=`)
	semicolonPair  = lazy.Regexp(`^\s*([\w ]+)=\s*(?:"((?:[^"]|"")*)"\s*|'((?:[^']|'')*)'\s*|([^;]*))(?:;+|$)`)

	// A text box turns the line ends between variables into spaces. The first group is a comment's mark.
	variable     = lazy.Regexp(`(?:^|\s)(#[ \t]*(?:export )?)?([A-Z_]+)(?:=| = )("[^"]*"|'[^']*'|\S*)`)
	commentLine  = lazy.Regexp(`(?m)^[ \t]*#.*`)
	variableName = lazy.Regexp(`^(PG|POSTGRES_|MYSQL_|DB_|DATABASE_)(\w+)$`)
)

// readKeywords reads PostgreSQL's own form: host=db dbname=app password='two words'.
func readKeywords(text string) (c connection, fits bool) {
	c.Engine = PostgreSQL
	for text != "" {
		match := keywordPair().FindStringSubmatch(text)
		if match == nil {
			return c, false
		}
		name, quoted, bare := match[1], match[2], match[3]
		c.set(name, backslashed().ReplaceAllString(quoted+bare, "$1"))
		text = text[len(match[0]):]
	}
	return c, c.Host != "" || c.Database != ""
}

// readSemicolons reads the form of .NET, ODBC and PHP: Host=db;Database=app;Username=u.
func readSemicolons(text string) (c connection, fits bool) {
	start := semicolonStart().FindStringSubmatch(text)
	if start == nil {
		return c, false
	}
	if driver := start[1]; driver != "" {
		c.Engine = schemes[driver]
		text = text[len(driver+":"):]
	}
	for strings.TrimSpace(text) != "" {
		match := semicolonPair().FindStringSubmatch(text)
		if match == nil {
			return c, false
		}
		// Inside quotes, a quote is written twice.
		value := strings.ReplaceAll(match[2], `""`, `"`) + strings.ReplaceAll(match[3], "''", "'") + strings.TrimSpace(match[4])
		c.set(match[1], value)
		text = text[len(match[0]):]
	}
	c.guessEngineFromPort()
	return c, c.Host != ""
}

// readVariables reads lines of a .env file: PGHOST=db, or DB_HOST=db.
func readVariables(text string) (c connection, fits bool) {
	// Only text that still has its line ends shows how far a comment goes.
	if strings.Contains(text, "\n") {
		text = commentLine().ReplaceAllString(text, "")
	}
	for _, match := range variable().FindAllStringSubmatch(text, -1) {
		commentMark, name, value := match[1], match[2], match[3]
		if commentMark == "" {
			c.setVariable(name, unquote(value))
		}
	}
	c.guessEngineFromPort()
	return c, c.Database != ""
}

func (c *connection) setVariable(variable, value string) {
	match := variableName().FindStringSubmatch(variable)
	if match == nil {
		return
	}
	prefix, name := match[1], match[2]
	switch prefix {
	case "MYSQL_":
		c.Engine = MySQL
	case "PG", "POSTGRES_":
		c.Engine = PostgreSQL
	}
	switch name {
	case "CONNECTION":
		c.Engine = schemes[value]
	case "NAME":
		c.Database = value
	default:
		c.set(name, value)
	}
}

func (c *connection) guessEngineFromPort() {
	for _, engine := range []ServerKind{PostgreSQL, MySQL} {
		if c.Engine == "" && c.Port == defaultPorts[engine] {
			c.Engine = engine
		}
	}
}
