package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/paths"
)

func TestAProjectThatIsStoredUnderAnotherNameIsFoundByEither(t *testing.T) {
	folder, link := paths.Resolve(t.TempDir()), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Mkdir(filepath.Join(folder, ".git"), 0o755))
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "nested", ".git"), 0o755))
	require.NoError(t, os.Symlink(folder, link))
	projects := Projects{Items: []Project{{Slug: "shop", Root: link}}}

	for _, root := range []string{folder, link} {
		_, found := projects.ByRoot(root)
		assert.True(t, found, root)
		_, found = projects.Containing(filepath.Join(root, "src", "a.go"))
		assert.True(t, found, root)
		_, found = projects.Containing(filepath.Join(root, "nested"))
		assert.False(t, found, root)
	}
}
