package notes

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func TestNotesAreKeptOnWindowsAndTakeItsPaths(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "src"), 0o755))
	typed := []string{filepath.Join(root, "src", "cart.go"), `.\src\付款.go`}
	assert.Equal(t, []string{"src/cart.go", "src/付款.go"}, inRepository(root, typed))

	r := rigAt(t, root, store.NotesTeam)
	id := r.write(Content{Title: "Cents"})
	r.judge(id, true)
	assert.Equal(t, Verified, r.restarted().status(id))
	require.NoError(t, r.Delete(id))
	assert.Empty(t, r.teamFiles())
}
