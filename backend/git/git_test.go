package git_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestAHooksVariablesDoNotRedirectOtherRepositories(t *testing.T) {
	machinetest.Isolate(t)
	hooked, other := gittest.New(t, "hooked", gittest.Sample()), gittest.New(t, "other", map[string]string{"only.go": ""})
	t.Setenv("GIT_DIR", filepath.Join(hooked, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(hooked, ".git", "index"))
	git.LeaveCallersRepository()
	files, err := git.Repo{Root: other}.Files(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"only.go"}, files)
}
