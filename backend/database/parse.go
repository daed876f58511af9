package database

import (
	"net"
	"strconv"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/urltext"
)

// MaxPasted is the longest connection string that is read.
const MaxPasted = 8 << 10

var (
	// label is what stands before a string in a settings file or a shell: `export DATABASE_URL=`.
	label = lazy.Regexp(`(?i)^(?:export |set |\$env:)?["']?[\w.-]*(?:url|uri|dsn|[a-z]connection|connection_?string)["']?\s*(?:=|:\s|:")\s*`)

	// People paste passwords unescaped, so the account runs to the last "@" that a host follows.
	urlForm = lazy.Regexp(`(?is)^(?:jdbc:)?([a-z0-9]+)(?:\+\w+)?://(?:(.*)@)?([^@/?&=]*)(?:/([^?]*))?(?:\?(.*))?$`)
	// queryLogin is a URL whose account is in its parameters. Its groups are those of urlForm.
	queryLogin = lazy.Regexp(`(?is)^(?:jdbc:)?([a-z0-9]+)(?:\+\w+)?://()([^@/?&=]*)/([^@?]*)\?((?:.*&)?user=.*)$`)
	driverForm = lazy.Regexp(`(?s)^([^:]*)(?::(.*))?@(?:tcp|unix)\((.*)\)/([^/?]*)(?:\?([^/]*))?$`)
	parameter  = lazy.Regexp(`\?[\w-]+=`)
	// runsOn finds the end of an address inside an account. The last "@" then belongs to a comment
	// or to the next setting, and the password would go to the host named there.
	runsOn = lazy.Regexp(`(?s)[@/].*\s`)

	schemes = map[string]ServerKind{
		"postgres": PostgreSQL, "postgresql": PostgreSQL, "pgsql": PostgreSQL, "mysql": MySQL, "mysql2": MySQL, "opengauss": OpenGauss,
	}
	// Modes that would fall back to plain text count as unsaid. Dashes and underscores are dropped.
	tlsModes = map[string]TLS{
		"verifyfull": TLSVerify, "verifyca": TLSVerify, "verifyidentity": TLSVerify, "true": TLSVerify,
		"require": TLSEncrypt, "required": TLSEncrypt, "skipverify": TLSEncrypt,
		"disable": TLSOff, "disabled": TLSOff, "false": TLSOff, "none": TLSOff,
	}
)

// parse reads a connection string as consoles and frameworks give it. The engine stays empty
// if the string does not tell.
func parse(text string) (connection, error) {
	if len(text) > MaxPasted {
		return connection{}, fault.New("db_string_invalid")
	}
	text = unwrap(text)
	// The strictest forms come first, because a looser one could take their text for its own.
	for _, read := range []func(string) (connection, bool){readURL, readCommand, readSemicolons, readDriverForm, readVariables, readKeywords} {
		c, fits := read(text)
		if !fits {
			continue
		}
		// To PostgreSQL, "require" with a root certificate means that the server is checked against it.
		if c.Engine != MySQL && c.TLS == TLSEncrypt && c.Authority != "" {
			c.TLS = TLSVerify
		}
		return c, nil
	}
	return connection{}, fault.New("db_string_invalid")
}

// unwrap drops what gets copied along with a string: a prompt, a setting's name, and quotes.
func unwrap(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	text = strings.TrimPrefix(text, "$ ")
	if name := label().FindString(text); name != "" {
		text = text[len(strings.TrimSuffix(name, `"`)):]
	}
	return unquote(text)
}

func unquote(text string) string {
	quoted := strings.TrimRight(text, ",;")
	for _, marks := range [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}} {
		inside, opens := strings.CutPrefix(quoted, marks[0])
		inside, closes := strings.CutSuffix(inside, marks[1])
		if opens && closes {
			return inside
		}
	}
	return text
}

// readURL reads postgres://user:password@host/database, JDBC's form too.
func readURL(text string) (c connection, fits bool) {
	match := queryLogin().FindStringSubmatch(text)
	if match == nil {
		match = urlForm().FindStringSubmatch(text)
	}
	if match == nil {
		return c, false
	}
	scheme, account, address, database, query := match[1], match[2], match[3], match[4], match[5]
	// An "@" in a parameter would pass for the end of the account, and the password would go to the wrong host.
	if parameter().MatchString(account) || runsOn().MatchString(account) {
		return c, false
	}
	user, password, _ := strings.Cut(account, ":")
	c.Engine = schemes[strings.ToLower(scheme)]
	c.User = urltext.Unescaped(user)
	c.Password = urltext.Unescaped(password)
	c.Database = urltext.Unescaped(database)
	c.setAddress(urltext.Unescaped(address))
	c.setQuery(query)
	return c, c.Engine != ""
}

// readDriverForm reads user:password@tcp(host)/database, the form of Go's MySQL driver.
func readDriverForm(text string) (c connection, fits bool) {
	match := driverForm().FindStringSubmatch(text)
	if match == nil {
		return c, false
	}
	c.Engine = MySQL
	c.User = match[1]
	c.Password = match[2]
	c.setAddress(match[3])
	c.Database = urltext.Unescaped(match[4])
	c.setQuery(match[5])
	return c, true
}

func (c *connection) setAddress(address string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		c.Host = address
		return
	}
	c.Host = host
	c.set("port", port)
}

func (c *connection) setQuery(query string) {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		c.set(name, urltext.Unescaped(value))
	}
}

var withoutSeparators = strings.NewReplacer(" ", "", "-", "", "_", "")

// set takes one parameter, under any driver's name for it. It passes over what only an
// application's own driver understands, such as pool sizes.
func (c *connection) set(name, value string) {
	name = withoutSeparators.Replace(strings.ToLower(name))
	switch name {
	case "host", "server", "datasource":
		c.setAddress(value)
	case "port":
		port, err := strconv.Atoi(value)
		if err != nil {
			port = -1 // The form refuses this, and says that the port is at fault.
		}
		c.Port = port
	case "user", "username", "userid", "uid":
		c.User = value
	case "password", "pwd", "pass":
		c.Password = value
	case "dbname", "database", "initialcatalog", "db":
		c.Database = value
	case "schema", "currentschema", "searchpath":
		c.Namespaces = strings.Split(value, ",")
	case "sslmode", "tls", "ssl", "usessl":
		c.TLS = tlsModes[withoutSeparators.Replace(strings.ToLower(value))]
	case "sslrootcert", "sslca", "rootcertificate":
		if value != "system" {
			c.Authority = value
		}
	case "sslcert", "sslkey", "sslpassword", "options":
		if c.Options == nil {
			c.Options = map[string]string{}
		}
		c.Options[name] = value
	}
}
