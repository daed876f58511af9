package database

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"

	"aocitray/backend/fault"
)

// connection is all that it takes to log in. It is kept only in the keyring, address included,
// so that no edit to a file can send the password to another server.
type connection struct {
	Description
	Password string `json:"password"`
	// Options are PostgreSQL parameters from a pasted string, such as a client certificate.
	Options map[string]string `json:"options,omitempty"`
}

func (c connection) isSocket() bool { return strings.HasPrefix(c.Host, "/") }

func (c connection) isLocal() bool {
	address, _ := netip.ParseAddr(c.Host)
	return c.isSocket() || address.Unmap().IsLoopback() || strings.EqualFold(c.Host, "localhost")
}

func (c connection) address() string { return net.JoinHostPort(c.Host, strconv.Itoa(c.Port)) }

// protection is the TLS that is in force. It stays TLSAuto only for this computer, where TLS is
// used if the server offers it.
func (c connection) protection() TLS {
	if c.TLS == TLSAuto && (!c.isLocal() || c.Authority != "") {
		return TLSVerify
	}
	return c.TLS
}

// environment hands the connection to one run of aoci, under the variable that it will read.
func (c connection) environment(variable string) ([]string, error) {
	if c.Variable != "" {
		value := os.Getenv(c.Variable)
		if strings.TrimSpace(value) == "" {
			return nil, fault.New("db_variable_unset", "variable", c.Variable)
		}
		if c.Engine == PostgreSQL {
			value = withoutNamedStatements(value)
		}
		return []string{variable + "=" + value}, nil
	}
	if c.Engine != MySQL {
		return []string{variable + "=" + c.postgresString()}, nil
	}
	env := []string{variable + "=" + c.mysqlString()}
	if c.Authority != "" { // The MySQL driver has no parameter for it.
		env = append(env, "SSL_CERT_FILE="+c.Authority)
	}
	return env, nil
}

// aoci's PostgreSQL driver names its statements, and leaves them on the server. Behind a pool such
// as PgBouncer, the next check gets the same server connection and finds the names taken.
const (
	execModeOption   = "default_query_exec_mode"
	unnamedStatement = "exec"
)

// withoutNamedStatements sets the mode in a string that is otherwise passed on as it is.
func withoutNamedStatements(text string) string {
	separator := " "
	switch {
	case strings.Contains(text, execModeOption):
		return text
	case strings.HasPrefix(text, "postgres") && strings.Contains(text, "?"):
		separator = "&"
	case strings.HasPrefix(text, "postgres"):
		separator = "?"
	}
	return strings.TrimSpace(text) + separator + execModeOption + "=" + unnamedStatement
}

var (
	postgresModes = map[TLS]string{TLSAuto: "prefer", TLSVerify: "verify-full", TLSEncrypt: "require", TLSOff: "disable"}
	mysqlModes    = map[TLS]string{TLSAuto: "preferred", TLSVerify: "true", TLSEncrypt: "skip-verify", TLSOff: "false"}
)

func (c connection) postgresString() string {
	mode := postgresModes[c.protection()]
	query := url.Values{}
	if c.Engine == OpenGauss && mode != "verify-full" {
		// Its driver goes without TLS only to a numeric loopback address, and never tries both.
		mode = "disable"
		if strings.EqualFold(c.Host, "localhost") {
			c.Host = "127.0.0.1"
		}
	}
	if c.Engine == PostgreSQL {
		for name, value := range c.Options {
			query.Set(name, value)
		}
		query.Set(execModeOption, unnamedStatement)
	}
	query.Set("sslmode", mode)
	if c.Authority != "" && mode == "verify-full" {
		query.Set("sslrootcert", c.Authority)
	}
	u := url.URL{Scheme: "postgres", User: url.UserPassword(c.User, c.Password), Host: c.address(), Path: "/" + c.Database}
	if c.isSocket() {
		u.Host = ""
		query.Set("host", c.Host)
		query.Set("port", strconv.Itoa(c.Port))
	}
	u.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return u.String()
}

// mysqlString escapes no password: the driver reads up to the last "@" before the last "/".
func (c connection) mysqlString() string {
	mode := mysqlModes[c.protection()]
	server := "tcp(" + c.address() + ")"
	if c.isSocket() {
		server = "unix(" + c.Host + ")"
	}
	return fmt.Sprintf("%s:%s@%s/%s?tls=%s", c.User, c.Password, server, url.PathEscape(c.Database), mode)
}

// spelledOut is the connection with the address that its variable holds, as far as that can be read.
func (c connection) spelledOut() connection {
	if c.Variable == "" {
		return c
	}
	parsed, err := parse(os.Getenv(c.Variable))
	if err != nil {
		return c
	}
	c.Variable = ""
	c.fillFrom(parsed)
	// The string goes to the driver as it is, so our default of verifying does not apply.
	c.TLS = cmp.Or(c.TLS, TLSOff)
	c.Port = cmp.Or(c.Port, defaultPorts[c.Engine])
	return c
}
