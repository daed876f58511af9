package database

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
)

const probePatience = 5 * time.Second

// explain finds the cause of a failure. aoci withholds the driver's words, and has one code for
// everything before the login and one for everything that is denied.
func (v visit) explain(ctx context.Context, err error) error {
	refusal := aoci.Refused(err)
	if refusal == nil {
		return err
	}
	switch strings.TrimPrefix(refusal.Code, "database_") {
	case "connection_failed":
		return v.probe(ctx, fault.New("db_refused", "source", v.ID, "database", v.Database))
	case "timeout":
		return v.probe(ctx, fault.New("db_timeout", "source", v.ID))
	case "permission_denied":
		if v.canLogIn(ctx) {
			return v.seesNothing()
		}
		if v.worksEncrypted(ctx) {
			return fault.New("db_tls_demanded", "source", v.ID)
		}
		return fault.New("db_login_failed", "source", v.ID)
	case "unsupported_catalog_feature", "catalog_query_failed":
		return fault.Wrap(refusal, "db_unsupported", "source", v.ID)
	case "baseline_invalid":
		return fault.New("db_records_damaged", "path", filepath.Join(v.project.Root, aoci.DatabaseBaselineFile))
	case "snapshot_binding_mismatch":
		return fault.New("db_snapshot_changed", "source", v.ID)
	}
	return err
}

func (v visit) seesNothing() error {
	return fault.New("db_no_tables", "source", v.ID, "namespaces", strings.Join(v.source.Namespaces, ", "))
}

// openToAll is the database that any account may open, where one is known.
var openToAll = map[ServerKind]string{PostgreSQL: "postgres", MySQL: "information_schema", OpenGauss: ""}

// canLogIn tells a wrong password from an account that is shut out of this one database, by
// asking the same server for the database that is open to all.
func (v visit) canLogIn(ctx context.Context) bool {
	open := openToAll[v.Engine]
	v.connection = v.spelledOut()
	if open == "" || v.Variable != "" || v.Database == open {
		return false
	}
	v.Database = open
	v.source.Database = open
	v.source.Namespaces = []string{open}
	_, err := v.inspect(ctx)
	return err == nil
}

// worksEncrypted tells a wrong password from a server that demands TLS. The server's refusal is the same for both.
func (v visit) worksEncrypted(ctx context.Context) bool {
	if v.Variable != "" || v.TLS != TLSOff {
		return false
	}
	v.TLS = TLSEncrypt
	_, err := v.inspect(ctx)
	return err == nil
}

// probe goes as far as the end of the TLS handshake, and sends no account or password.
// If all of that works, it returns the error that it was given.
func (v visit) probe(ctx context.Context, otherwise error) error {
	c := v.spelledOut()
	if c.Host == "" {
		return otherwise
	}
	address := c.address()
	if c.isSocket() {
		return fault.New("db_unreachable", "source", c.ID, "address", c.Host)
	}
	conn, err := (&net.Dialer{Timeout: probePatience}).DialContext(ctx, "tcp", address)
	if err != nil {
		return fault.Wrap(err, "db_unreachable", "source", c.ID, "address", address)
	}
	defer conn.Close()
	if c.protection() != TLSVerify && c.protection() != TLSEncrypt {
		return otherwise
	}
	_ = conn.SetDeadline(time.Now().Add(probePatience))
	offered, err := askForTLS(conn, c.Engine)
	switch {
	case err != nil:
		return otherwise
	case !offered:
		return fault.New("db_tls_absent", "source", c.ID)
	}
	if err := tls.Client(conn, c.tlsConfig()).HandshakeContext(ctx); err != nil {
		return fault.Wrap(err, "db_tls_failed", "source", c.ID)
	}
	return otherwise
}

func (c connection) tlsConfig() *tls.Config {
	config := &tls.Config{ServerName: c.Host, InsecureSkipVerify: c.protection() == TLSEncrypt}
	if c.Authority != "" {
		certificates, _ := os.ReadFile(c.Authority) // With none, the handshake names an unknown authority.
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM(certificates)
	}
	return config
}

// askForTLS speaks the few bytes that come before TLS in each protocol.
func askForTLS(conn io.ReadWriter, engine ServerKind) (offered bool, err error) {
	if engine == MySQL {
		return askMySQLForTLS(conn)
	}
	const length, sslRequest = 8, 80877103
	var answer byte
	if err := binary.Write(conn, binary.BigEndian, []uint32{length, sslRequest}); err != nil {
		return false, err
	}
	if err := binary.Read(conn, binary.BigEndian, &answer); err != nil {
		return false, err
	}
	if answer != 'S' && answer != 'N' {
		return false, errors.ErrUnsupported
	}
	return answer == 'S', nil
}

func askMySQLForTLS(conn io.ReadWriter) (offered bool, err error) {
	const (
		protocol                         = 10
		clientProtocol41, clientSSL      = 0x200, 0x800
		beforeCapabilities, requestBytes = 13, 32
	)
	var header uint32 // Three bytes of length, then a sequence number.
	if err := binary.Read(conn, binary.LittleEndian, &header); err != nil {
		return false, err
	}
	greeting, err := io.ReadAll(io.LimitReader(conn, int64(min(header, 1<<10))))
	_, afterVersion, _ := strings.Cut(string(greeting), "\x00")
	if err != nil || len(afterVersion) < beforeCapabilities+2 || greeting[0] != protocol {
		return false, errors.ErrUnsupported
	}
	if binary.LittleEndian.Uint16([]byte(afterVersion[beforeCapabilities:]))&clientSSL == 0 {
		return false, nil
	}
	// The header has the sequence number 1, and the body only the capabilities.
	request := [1 + requestBytes/4]uint32{1<<24 | requestBytes, clientProtocol41 | clientSSL}
	return true, binary.Write(conn, binary.LittleEndian, request)
}
