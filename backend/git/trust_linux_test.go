package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
)

func TestAFolderIsTrustedByTheNameThatGitCompares(t *testing.T) {
	home := git.Repo{Root: machinetest.Isolate(t).Home}
	folder, link := paths.Resolve(t.TempDir()), filepath.Join(t.TempDir(), "mapped")
	require.NoError(t, os.Symlink(folder, link))
	trusted := func() []string {
		names, _ := home.List(t.Context(), "config", "--global", "-z", "--get-all", "safe.directory")
		return names
	}
	require.NoError(t, git.Trust(t.Context(), link))
	assert.Equal(t, []string{folder}, trusted())

	_, err := home.Run(t.Context(), "config", "--global", "--add", "safe.directory", link)
	require.NoError(t, err)
	require.NoError(t, git.Distrust(t.Context(), link))
	assert.Empty(t, trusted())
}
