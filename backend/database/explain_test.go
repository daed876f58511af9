package database

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
)

func TestProbeNamesATLSFailure(t *testing.T) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600))
	greeting := func(capabilities byte) []byte {
		return bytes.Join([][]byte{{18, 0, 0, 0, 10, '8', 0}, make([]byte, 13), {0, capabilities}}, nil)
	}
	for _, server := range []struct {
		engine          ServerKind
		says            []byte
		hears           int
		authority, want string
	}{
		{PostgreSQL, []byte("S"), 8, "", "db_tls_failed"},
		{PostgreSQL, []byte("S"), 8, authority, "otherwise"},
		{PostgreSQL, []byte("N"), 8, "", "db_tls_absent"},
		{PostgreSQL, greeting(8), 8, "", "otherwise"},
		{MySQL, greeting(8), 36, "", "db_tls_failed"},
		{MySQL, greeting(8), 36, authority, "otherwise"},
		{MySQL, greeting(0), 36, "", "db_tls_absent"},
		{MySQL, make([]byte, 4), 36, "", "otherwise"},
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				_, _ = conn.Write(server.says)
				_, _ = io.ReadFull(conn, make([]byte, server.hears))
				_ = tls.Server(conn, donor.TLS).Handshake()
			}
		}()
		v := visit{connection: connection{Description: Description{
			Engine: server.engine, Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, TLS: TLSVerify, Authority: server.authority,
		}}}
		assert.Equal(t, server.want, fault.Code(v.probe(t.Context(), &fault.Error{Code: "otherwise"})), server)
		require.NoError(t, listener.Close())
	}
}
