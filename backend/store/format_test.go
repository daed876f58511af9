package store

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assertOpensWhole[T any](t *testing.T, doc *Doc[T]) {
	stored, err := os.ReadFile(doc.Path())
	require.NoError(t, err)
	found, err := doc.decode(stored)
	require.NoError(t, err)
	saved, err := doc.encode(found.value)
	require.NoError(t, err)
	assert.JSONEq(t, string(stored), string(saved), doc.name)
}

// People have these files. Never change them: a new format gets a folder of its own, and a migration.
func TestFormatOneOpensWhole(t *testing.T) {
	s := Open("testdata/format1")
	assertOpensWhole(t, s.Settings)
	assertOpensWhole(t, s.Projects)
	assertOpensWhole(t, s.Changes)
}
