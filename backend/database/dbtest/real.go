package dbtest

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/database"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// sqlServer is a real PostgreSQL or MySQL, driven through its own client.
type sqlServer struct {
	t        testing.TB
	settings database.Description
	dir      string
	client   []string
	stop     func()
}

func startReal(t testing.TB, s *Server) *sqlServer {
	// Not t.TempDir: the server may run as another account, and a socket's path must be short.
	dir, err := os.MkdirTemp("", "db")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	server := &sqlServer{t: t, settings: s.Form().Settings, dir: dir}
	s.Authority = server.writeCertificate()
	if s.Engine == database.MySQL {
		server.startMySQL()
	} else {
		server.startPostgreSQL()
	}
	return server
}

// writeCertificate borrows the standard library's test certificate, which is good for 127.0.0.1.
func (s *sqlServer) writeCertificate() string {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(s.t, err)
	for name, block := range map[string]*pem.Block{"cert.pem": {Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}, "key.pem": {Type: "PRIVATE KEY", Bytes: key}} {
		require.NoError(s.t, os.WriteFile(s.path(name), pem.EncodeToMemory(block), 0o600))
	}
	return s.path("cert.pem")
}

func (s *sqlServer) path(name string) string { return filepath.Join(s.dir, name) }

// folderOf finds a server's programs on PATH, or where Debian keeps PostgreSQL's.
func (s *sqlServer) folderOf(program string) string {
	path, err := exec.LookPath(program)
	if debian, _ := fs.Glob(os.DirFS("/"), "usr/lib/postgresql/*/bin/"+program); err != nil && len(debian) > 0 {
		path, err = "/"+debian[len(debian)-1], nil
	}
	machinetest.Need(s.t, err == nil, program)
	return filepath.Dir(paths.Resolve(path))
}

// asOwner goes before a command, since neither PostgreSQL nor PgBouncer runs as root.
func asOwner() []string {
	if os.Getuid() != 0 {
		return nil
	}
	return []string{"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"}
}

func (s *sqlServer) startPostgreSQL() {
	bin, port := s.folderOf("initdb"), strconv.Itoa(s.settings.Port)
	if os.Getuid() == 0 {
		s.run("", "chown", "-R", "nobody", s.dir)
	}
	s.run("", append(asOwner(), filepath.Join(bin, "initdb"), "-D", s.path("data"), "-U", "admin", "-E", "UTF8", "--no-sync", "--auth-local=trust", "--auth-host=scram-sha-256")...)
	s.client = []string{filepath.Join(bin, "psql"), "-X", "-h", s.dir, "-p", port, "-U", "admin", "-v", "ON_ERROR_STOP=1", "postgres"}
	s.serve(syscall.SIGINT, append(asOwner(), filepath.Join(bin, "postgres"), "-D", s.path("data"), "-h", "127.0.0.1", "-p", port, "-k", s.dir, "-F",
		"--ssl=on", "--ssl_cert_file="+s.path("cert.pem"), "--ssl_key_file="+s.path("key.pem"))...)
	s.sql("CREATE DATABASE %s; CREATE USER %s PASSWORD '%s';", Database, User, strings.ReplaceAll(Password, "'", "''"))
	s.client[len(s.client)-1] = Database
}

func (s *sqlServer) startMySQL() {
	bin := s.folderOf("mysqld")
	mysqld := []string{filepath.Join(bin, "mysqld"), "--no-defaults", "--user=root", "--datadir=" + s.path("data"),
		"--skip-log-bin", "--performance-schema=OFF", "--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=OFF"}
	s.run("", append(mysqld, "--initialize-insecure")...)
	s.client = []string{filepath.Join(bin, "mysql"), "--no-defaults", "--socket=" + s.path("socket"), "--user=root", "--default-character-set=utf8mb4"}
	s.serve(syscall.SIGKILL, append(mysqld, "--bind-address=127.0.0.1", "--port="+strconv.Itoa(s.settings.Port), "--socket="+s.path("socket"),
		"--mysqlx=OFF", "--ssl-cert="+s.path("cert.pem"), "--ssl-key="+s.path("key.pem"))...)
	s.sql("CREATE DATABASE %s; CREATE USER %s IDENTIFIED BY '%s';", Database, User, strings.NewReplacer("'", "''", `\`, `\\`).Replace(Password))
	s.client = append(s.client, Database)
}

func (s *sqlServer) serve(stopWith os.Signal, argv ...string) {
	require.FileExists(s.t, s.client[0])
	s.stop = s.start(stopWith, argv...)
	require.Eventually(s.t, func() bool { return proc.Command(s.client[0], s.client[1:]...).Run() == nil }, time.Minute, 200*time.Millisecond)
}

// start runs a program until it is stopped or the test ends.
func (s *sqlServer) start(stopWith os.Signal, argv ...string) (stop func()) {
	server := proc.Command(argv[0], argv[1:]...)
	server.Dir = s.dir
	require.NoError(s.t, server.Start())
	stop = sync.OnceFunc(func() {
		_ = server.Process.Signal(stopWith)
		_ = server.Wait()
	})
	s.t.Cleanup(stop)
	return stop
}

func (s *sqlServer) run(stdin string, argv ...string) {
	result, err := proc.Run(s.t.Context(), proc.Spec{Path: argv[0], Args: argv[1:], Stdin: []byte(stdin), Dir: s.dir})
	require.NoError(s.t, err)
	require.Zero(s.t, result.Exit, "%s: %s", argv[0], result.Stderr)
}

func (s *sqlServer) sql(format string, args ...any) { s.run(fmt.Sprintf(format, args...), s.client...) }

// DemandTLS makes the server refuse an account that comes in plain text.
func (s *Server) DemandTLS() {
	server := s.Backend.(*sqlServer)
	if s.Engine == database.MySQL {
		server.sql("ALTER USER %s REQUIRE SSL;", User)
		return
	}
	rules := "local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n"
	require.NoError(server.t, os.WriteFile(server.path("data/pg_hba.conf"), []byte(rules), 0o600))
	server.sql("SELECT pg_reload_conf(); SELECT pg_sleep(0.3);")
}

// BehindPool puts PgBouncer, in transaction mode, in front of a real PostgreSQL.
func (s *Server) BehindPool() {
	server := s.Backend.(*sqlServer)
	program := filepath.Join(server.folderOf("pgbouncer"), "pgbouncer")
	port := ClosedPort(server.t)
	settings := fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 1
`, s.Port, port)
	users := fmt.Sprintf(`"%s" "%s"`+"\n", User, strings.ReplaceAll(Password, `"`, `""`))
	require.NoError(server.t, os.WriteFile(server.path("pool.ini"), []byte(settings), 0o644))
	require.NoError(server.t, os.WriteFile(server.path("users.txt"), []byte(users), 0o644))
	server.start(syscall.SIGTERM, append(asOwner(), program, "pool.ini")...)
	require.Eventually(server.t, func() bool {
		conn, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
		return err == nil && conn.Close() == nil
	}, time.Minute, 50*time.Millisecond)
	s.Port = port
}

// quoted lets a table have any name.
func (s *sqlServer) quoted(table string) string {
	if s.settings.Engine == database.MySQL {
		return "`" + table + "`"
	}
	return `"` + table + `"`
}

func (s *sqlServer) Create(columns []string, tables ...string) {
	var script strings.Builder
	for _, table := range tables {
		fmt.Fprintf(&script, "CREATE TABLE %s (%s text);\n", s.quoted(table), strings.Join(columns, " text, "))
	}
	s.run(script.String(), s.client...)
}

func (s *sqlServer) AddColumn(table, column string) {
	s.sql("ALTER TABLE %s ADD COLUMN %s text;", table, column)
}

func (s *sqlServer) Drop(table string) { s.sql("DROP TABLE %s;", table) }

// Grant runs the very text that the product shows.
func (s *sqlServer) Grant() { s.run(database.Grants(s.settings), s.client...) }

func (s *sqlServer) Revoke() {
	if s.settings.Engine == database.MySQL {
		s.sql("REVOKE ALL ON %s.* FROM %s;", Database, User)
	} else {
		s.sql("REVOKE ALL ON ALL TABLES IN SCHEMA public FROM %s;", User)
	}
}

func (s *sqlServer) Stop() { s.stop() }
