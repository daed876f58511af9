// Package storetest gives tests the data folder as earlier releases wrote it.
package storetest

import (
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

// People have these files. Never change them: a new format gets a folder of its own, and a migration.
//
// format1 is what commit c0fa119 wrote for three projects, with the stand-in aoci: "shop" is up to
// date and has a database, "blog" has drifted, and "notes" has no index yet. Its paths were then
// replaced by ones under /home/user. The locks and the bridge's program are left out.
//
//go:embed all:testdata
var folders embed.FS

// Format1 opens a copy of a whole data folder in the first format.
func Format1(t testing.TB) *store.Store {
	folder, err := fs.Sub(folders, "testdata/format1")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, folder))
	return store.Open(dir)
}

// AssertOpensWhole checks that today's type holds every value in a document's file.
func AssertOpensWhole[T any](t testing.TB, doc *store.Doc[T]) {
	t.Helper()
	stored, err := os.ReadFile(doc.Path())
	require.NoError(t, err)
	value, err := doc.Read()
	require.NoError(t, err)
	AssertHolds(t, stored, value)
}

// AssertHolds checks that value has all that the stored JSON has. It may have more.
func AssertHolds(t testing.TB, stored []byte, value any) {
	t.Helper()
	understood, err := json.Marshal(value)
	require.NoError(t, err)
	want, got := leaves(t, stored), leaves(t, understood)
	delete(want, "/format")
	require.NotEmpty(t, want)
	for path, leaf := range want {
		assert.Equal(t, leaf, got[path], path)
	}
}

// leaves lists the plain values in a JSON text by their paths.
func leaves(t testing.TB, text []byte) map[string]any {
	found := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				walk(path+"/"+name, field)
			}
		case []any:
			for i, item := range value {
				walk(path+"/"+strconv.Itoa(i), item)
			}
		default:
			found[path] = value
		}
	}
	var document any
	require.NoError(t, json.Unmarshal(text, &document))
	walk("", document)
	return found
}
