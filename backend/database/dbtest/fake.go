package dbtest

import (
	"encoding/json"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"aocitray/backend/aoci/aocitest/knobs"
	"aocitray/backend/database"
)

type fake struct {
	listener net.Listener
	engine   database.ServerKind

	mu      sync.Mutex
	tables  map[string][]string
	granted bool
}

func startFake(t testing.TB, engine database.ServerKind) (*fake, int) {
	listener, port := listen(t)
	f := &fake{listener: listener, engine: engine, tables: map[string][]string{}}
	t.Cleanup(f.Stop)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go f.answer(conn)
		}
	}()
	return f, port
}

func (f *fake) answer(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	var login knobs.Login
	if json.NewDecoder(conn).Decode(&login) != nil {
		_, _ = conn.Write([]byte("N")) // It was asked for TLS.
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	var catalog knobs.Catalog
	switch {
	case login.User != User || login.Password != Password:
		catalog.Refusal = "permission_denied"
	case login.Database == "postgres" || login.Database == "information_schema":
	case f.engine == database.MySQL && (!f.granted || login.Database != Database):
		catalog.Refusal = "permission_denied"
	case login.Database != Database:
		catalog.Refusal = "connection_failed"
	case f.granted:
		catalog.Tables = f.tables
	}
	_ = json.NewEncoder(conn).Encode(catalog)
}

func (f *fake) change(edit func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit()
}

func (f *fake) Create(columns []string, tables ...string) {
	for _, table := range tables {
		f.change(func() { f.tables[table] = slices.Clone(columns) })
	}
}

func (f *fake) AddColumn(table, column string) {
	f.change(func() { f.tables[table] = append(f.tables[table], column) })
}

func (f *fake) Drop(table string) { f.change(func() { delete(f.tables, table) }) }
func (f *fake) Grant()            { f.change(func() { f.granted = true }) }
func (f *fake) Revoke()           { f.change(func() { f.granted = false }) }
func (f *fake) Stop()             { _ = f.listener.Close() }
