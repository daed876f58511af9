// Package dbtest starts database servers on loopback: real ones in the --real tier, and
// otherwise a small one that only the stand-in aoci can talk to.
package dbtest

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/database"
	"aocitray/backend/machinetest"
)

// The account of every server. Its password has each character that some syntax gives a meaning
// to, around a marker that survives every kind of escaping.
const (
	User     = "reader"
	Marker   = "Zq7secretMarker"
	Password = ` p@ss:/w?#%41+&=' "\(x)$密码` + Marker + `@tcp(x)/; `
	Database = "app"
)

// Backend is what a test can do to a server. Every column is text.
type Backend interface {
	Create(columns []string, tables ...string)
	AddColumn(table, column string)
	Drop(table string)
	// Grant gives the account the least grants, and Revoke takes them away.
	Grant()
	Revoke()
	Stop()
}

// Server has the tables users(id, email) and orders(id, total), and an account that may see them.
type Server struct {
	Backend
	Engine database.ServerKind
	Port   int
	// Program is an aoci that can talk to it.
	Program aoci.Program
	// Authority is the file that vouches for the server's certificate. Only a real server has TLS.
	Authority string
}

// Real reports whether Start gives real servers and the real aoci.
func Real() bool { return machinetest.Real() && aocitest.Real() }

// Start starts the server that suits the tier. It stops when the test ends.
func Start(t testing.TB, engine database.ServerKind) *Server {
	t.Helper()
	if !Real() {
		return StandIn(t, engine)
	}
	s := &Server{Engine: engine, Port: ClosedPort(t), Program: aocitest.Program(t)}
	s.Backend = startReal(t, s)
	return s.seed()
}

// StandIn starts the small server in any tier.
func StandIn(t testing.TB, engine database.ServerKind) *Server {
	t.Helper()
	s := &Server{Engine: engine, Program: aocitest.StandIn(t)}
	s.Backend, s.Port = startFake(t, engine)
	return s.seed()
}

func (s *Server) seed() *Server {
	s.Create([]string{"id", "email"}, "users")
	s.Create([]string{"id", "total"}, "orders")
	s.Grant()
	return s
}

// Form is the account's connection as a person would enter it.
func (s *Server) Form() database.Form {
	return database.Form{Password: Password, Settings: database.Description{
		ID: "primary", Engine: s.Engine, Database: Database, Host: "127.0.0.1", Port: s.Port, User: User,
	}}
}

// Namespace is where the server's tables are.
func (s *Server) Namespace() string {
	if s.Engine == database.MySQL {
		return Database
	}
	return "public"
}

// Ref is the reference of a table of the source "primary".
func (s *Server) Ref(table string) string { return "database://primary/" + s.Namespace() + "/" + table }

// ClosedPort is a loopback port on which nothing listens.
func ClosedPort(t testing.TB) int {
	listener, port := listen(t)
	require.NoError(t, listener.Close())
	return port
}

func listen(t testing.TB) (net.Listener, int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return listener, listener.Addr().(*net.TCPAddr).Port
}
