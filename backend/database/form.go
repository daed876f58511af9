package database

import (
	"cmp"
	"net/netip"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/paths"
)

// ServerKind is a kind of database server.
type ServerKind string

// The kinds.
const (
	PostgreSQL ServerKind = "postgresql"
	MySQL      ServerKind = "mysql"
	OpenGauss  ServerKind = "opengauss"
)

var defaultPorts = map[ServerKind]int{PostgreSQL: 5432, MySQL: 3306, OpenGauss: 5432}

func (e ServerKind) supported() bool { return defaultPorts[e] != 0 }

// TLS says how a connection is protected.
type TLS string

// The kinds of protection.
const (
	// TLSAuto verifies the server, unless it is on this computer.
	TLSAuto   TLS = "auto"
	TLSVerify TLS = "verify"
	// TLSEncrypt encrypts without checking who answers.
	TLSEncrypt TLS = "encrypt"
	TLSOff     TLS = "off"
)

// Description describes a source, and holds nothing secret.
type Description struct {
	// ID names the source in the index. It defaults to "primary".
	ID       string     `json:"id"`
	Engine   ServerKind `json:"engine"`
	Database string     `json:"database"`
	// Namespaces default to "public". MySQL has none but the database.
	Namespaces []string `json:"namespaces,omitempty"`
	Host       string   `json:"host,omitempty"`
	Port       int      `json:"port,omitempty"`
	User       string   `json:"user,omitempty"`
	TLS        TLS      `json:"tls,omitempty"`
	// Authority is a PEM file of the certificates to trust in place of the system's.
	Authority string `json:"authority,omitempty"`
	// Variable names an environment variable that holds the whole connection string.
	// Host, port, user and TLS are then unused, and so is the keyring.
	Variable string `json:"variable,omitempty"`
}

// Form is what a person enters: settings and a password, a connection string, or a variable.
type Form struct {
	Settings Description `json:"settings"`
	Password string      `json:"password,omitempty"`
	// Pasted is a connection string. It decides the engine, and fills in what the form leaves empty.
	Pasted string `json:"pasted,omitempty"`
}

// String keeps the password out of anything that prints a form.
func (f Form) String() string { return "database form for " + f.Settings.ID }

const maxHost = 253

var (
	validID       = lazy.Regexp(`^[a-z][a-z0-9_-]{0,62}$`)
	validVariable = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)
	// The length is checked apart, because a Unicode class that is repeated 253 times compiles to 10 MB.
	validHost = lazy.Regexp(`^([\pL\pN._-]+|/[^\pC()?]+)$`)
	// A connection string typed into a name's field would be saved in the repository.
	invalidName = lazy.Regexp(`(?i)\pC|://|@tcp\(|(password|passwd|pwd|token|secret)=`)
)

func validName(name string) bool {
	return name != "" && len(name) <= 256 && !invalidName().MatchString(name)
}

// connection checks the form and fills in its defaults. Errors never quote what was entered,
// as a password may be in the wrong field.
func (f Form) connection(declared []aoci.Declaration) (connection, error) {
	c := connection{Description: f.Settings, Password: f.Password}
	for _, field := range []*string{&c.ID, &c.Database, &c.Host, &c.User, &c.Authority, &c.Variable} {
		*field = strings.TrimSpace(*field)
	}
	c.ID = cmp.Or(c.ID, "primary")
	if strings.TrimSpace(f.Pasted) != "" {
		if err := c.takePasted(f.Pasted); err != nil {
			return c, err
		}
	}
	c.tidyNamespaces(declared)
	if err := c.checkNames(); err != nil {
		return c, err
	}
	if c.Variable == "" {
		err := c.completeAddress()
		return c, err
	}
	if !validVariable().MatchString(c.Variable) {
		return c, fault.New(fault.DBVariableInvalid)
	}
	// With a variable, the address and account in the form are unused, so they are not kept.
	return connection{Description: Description{ID: c.ID, Engine: c.Engine, Database: c.Database, Namespaces: c.Namespaces, Variable: c.Variable}}, nil
}

func (c *connection) takePasted(text string) error {
	pasted, err := parse(text)
	if err != nil {
		return err
	}
	if c.Database != "" && pasted.Database != "" && c.Database != pasted.Database {
		return fault.New("db_string_disagrees")
	}
	// The string knows its kind better than a form's default does. openGauss uses PostgreSQL's strings.
	isOtherKind := pasted.Engine != "" && pasted.Engine != c.Engine && (c.Engine != OpenGauss || pasted.Engine == MySQL)
	if isOtherKind {
		if c.Engine == MySQL || pasted.Engine == MySQL {
			c.Namespaces = nil // Those of the other kind.
		}
		c.Engine = pasted.Engine
	}
	c.fillFrom(pasted)
	return nil
}

func (c connection) checkNames() error {
	switch {
	case !validID().MatchString(c.ID):
		return fault.New(fault.DBIDInvalid)
	case !c.Engine.supported():
		return fault.New(fault.DBEngineUnknown)
	case !validName(c.Database) || slices.ContainsFunc(c.Namespaces, func(name string) bool { return !validName(name) }):
		return fault.New(fault.DBNameInvalid)
	case c.Engine == MySQL && !slices.Equal(c.Namespaces, []string{c.Database}):
		return fault.New(fault.DBMySQLNamespace)
	}
	return nil
}

// fillFrom takes from the other connection whatever this one leaves empty.
func (c *connection) fillFrom(other connection) {
	c.Engine = cmp.Or(c.Engine, other.Engine)
	c.Database = cmp.Or(c.Database, other.Database)
	c.Host = cmp.Or(c.Host, other.Host)
	c.Port = cmp.Or(c.Port, other.Port)
	c.User = cmp.Or(c.User, other.User)
	c.Password = cmp.Or(c.Password, other.Password)
	c.Authority = cmp.Or(c.Authority, other.Authority)
	if c.Options == nil {
		c.Options = other.Options
	}
	if c.TLS == "" || c.TLS == TLSAuto {
		c.TLS = other.TLS
	}
	if len(c.Namespaces) == 0 {
		c.Namespaces = other.Namespaces
	}
}

// tidyNamespaces sorts the schemas, and gives those of the declaration or the default if there are none.
func (c *connection) tidyNamespaces(declared []aoci.Declaration) {
	var names []string
	for _, name := range c.Namespaces {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	existing, found := find(declared, c.ID)
	switch {
	case len(names) > 0:
	case c.Engine == MySQL:
		names = []string{c.Database}
	case found && existing.Engine == string(c.Engine) && len(existing.Namespaces) > 0:
		names = existing.Namespaces
	default:
		names = []string{"public"}
	}
	c.Namespaces = lists.SortedSet(names)
}

// completeAddress fills in the defaults for the address, the account and TLS, and checks them.
func (c *connection) completeAddress() error {
	c.Host = cmp.Or(strings.Trim(c.Host, "[]"), "localhost")
	c.Port = cmp.Or(c.Port, defaultPorts[c.Engine])
	c.TLS = cmp.Or(c.TLS, TLSAuto)
	switch {
	case !isHost(c.Host), c.Port < 1, c.Port > 65535:
		return fault.New("db_address_invalid")
	case !validName(c.User), c.Engine == MySQL && strings.Contains(c.User, ":"):
		return fault.New("db_user_invalid")
	case strings.ContainsRune(c.Password, 0) || len(c.Password) > maxPassword:
		return fault.New("db_password_invalid", "limit", maxPassword)
	case !slices.Contains([]TLS{TLSAuto, TLSVerify, TLSEncrypt, TLSOff}, c.TLS):
		return fault.New("db_string_invalid")
	case c.Engine == OpenGauss && (c.TLS == TLSEncrypt || c.TLS == TLSOff && !c.isLocal()):
		return fault.New("db_opengauss_tls")
	case c.Authority == "":
		return nil
	case c.Engine == MySQL && runtime.GOOS == "windows":
		return fault.New("db_authority_unsupported")
	}
	c.Authority, _ = filepath.Abs(c.Authority)
	if !paths.Exists(c.Authority) {
		return fault.New("db_authority_missing")
	}
	return nil
}

func isHost(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || len(host) <= maxHost && validHost().MatchString(host)
}

// find returns the declaration of a source.
func find(declared []aoci.Declaration, id string) (aoci.Declaration, bool) {
	for _, d := range declared {
		if d.ID == id {
			return d, true
		}
	}
	return aoci.Declaration{}, false
}
