package database

import (
	"net"
	"regexp"
	"strconv"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/urltext"
)

// MaxPasted is the longest connection string that is read.
const MaxPasted = 8 << 10

var (
	// People paste passwords unescaped, so the account runs to the last "@" that a host follows.
	urlForm     = regexp.MustCompile(`(?is)^(?:jdbc:)?([a-z0-9]+)(?:\+\w+)?://(?:(.*)@)?([^@/?&=]*)(?:/([^?]*))?(?:\?(.*))?$`)
	queryLogin  = regexp.MustCompile(`(?is)^(?:jdbc:)?([a-z0-9]+)(?:\+\w+)?://()([^@/?&=]*)/([^@?]*)\?((?:.*&)?user=.*)$`)
	driverForm  = regexp.MustCompile(`(?s)^([^:]*)(?::(.*))?@(?:tcp|unix)\((.*)\)/([^/?]*)(?:\?([^/]*))?$`)
	keywordPair = regexp.MustCompile(`(?s)^(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s\\]|\\.)*))\s*`)
	parameter   = regexp.MustCompile(`\?[\w-]+=`)
	backslashed = regexp.MustCompile(`(?s)\\(.)`)

	schemes = map[string]Engine{"postgres": PostgreSQL, "postgresql": PostgreSQL, "mysql": MySQL, "opengauss": OpenGauss}
	// Modes that would fall back to plain text count as unsaid.
	tlsModes = map[string]TLS{
		"verify-full": TLSVerify, "verify-ca": TLSVerify, "verify_identity": TLSVerify, "verify_ca": TLSVerify, "true": TLSVerify,
		"require": TLSEncrypt, "required": TLSEncrypt, "skip-verify": TLSEncrypt,
		"disable": TLSOff, "disabled": TLSOff, "false": TLSOff,
	}
)

// parse reads a URL (JDBC too), PostgreSQL's keyword form or the Go MySQL driver's form.
func parse(text string) (c connection, err error) {
	if len(text) > MaxPasted {
		return c, fault.New("db_string_invalid")
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] {
		text = text[1 : len(text)-1]
	}
	if !c.readURL(text) && !c.readDriverForm(text) && !c.readKeywords(text) {
		return connection{}, fault.New("db_string_invalid")
	}
	// To PostgreSQL, "require" with a root certificate means that the server is checked against it.
	if c.Engine != MySQL && c.TLS == TLSEncrypt && c.Authority != "" {
		c.TLS = TLSVerify
	}
	return c, nil
}

func (c *connection) readURL(text string) bool {
	match := queryLogin.FindStringSubmatch(text)
	if match == nil {
		match = urlForm.FindStringSubmatch(text)
	}
	// An "@" in a parameter would pass for the end of the account, and the password would go to the wrong host.
	if match == nil || schemes[strings.ToLower(match[1])] == "" || parameter.MatchString(match[2]) {
		return false
	}
	user, password, _ := strings.Cut(match[2], ":")
	c.Engine, c.User, c.Password, c.Database = schemes[strings.ToLower(match[1])], urltext.Unescaped(user), urltext.Unescaped(password), urltext.Unescaped(match[4])
	c.setAddress(urltext.Unescaped(match[3]))
	c.setQuery(match[5])
	return true
}

func (c *connection) readDriverForm(text string) bool {
	match := driverForm.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	c.Engine, c.User, c.Password, c.Database = MySQL, match[1], match[2], urltext.Unescaped(match[4])
	c.setAddress(match[3])
	c.setQuery(match[5])
	return true
}

func (c *connection) readKeywords(text string) bool {
	c.Engine = PostgreSQL
	for text != "" {
		match := keywordPair.FindStringSubmatch(text)
		if match == nil {
			return false
		}
		c.set(match[1], backslashed.ReplaceAllString(match[2]+match[3], "$1"))
		text = text[len(match[0]):]
	}
	return c.Host != ""
}

func (c *connection) setAddress(address string) {
	c.Host = address
	if host, port, err := net.SplitHostPort(address); err == nil {
		c.Host = host
		c.set("port", port)
	}
}

func (c *connection) setQuery(query string) {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		c.set(name, urltext.Unescaped(value))
	}
}

// set passes over what only an application's own driver understands, such as pool sizes.
func (c *connection) set(name, value string) {
	switch name = strings.ToLower(name); name {
	case "host":
		c.Host = value
	case "port":
		var err error
		if c.Port, err = strconv.Atoi(value); err != nil {
			c.Port = -1
		}
	case "user":
		c.User = value
	case "password":
		c.Password = value
	case "dbname", "database":
		c.Database = value
	case "schema", "currentschema", "search_path":
		c.Namespaces = strings.Split(value, ",")
	case "sslmode", "ssl-mode", "tls", "ssl", "usessl":
		c.TLS = tlsModes[strings.ToLower(value)]
	case "sslrootcert", "ssl-ca":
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
