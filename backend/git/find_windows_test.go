package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"

	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
)

// withoutGit returns the account's local folder, whose name is no pattern although it looks like one.
func withoutGit(t *testing.T) string {
	local := filepath.Join(machinetest.Isolate(t).Home, "[本地]")
	for _, name := range []string{"PATH", "ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
		t.Setenv(name, local)
	}
	t.Cleanup(func() { addedDir = "" })
	machinetest.Need(t, !slices.ContainsFunc(usualPlaces(), paths.Exists), "a registry that names no Git")
	_, err := Find()
	require.Equal(t, "git_missing", fault.Code(err))
	return local
}

func install(t *testing.T, dir string) string {
	program := filepath.Join(dir, "cmd", "git.exe")
	require.NoError(t, os.MkdirAll(filepath.Dir(program), 0o755))
	require.NoError(t, os.WriteFile(program, nil, 0o755))
	return program
}

func assertFound(t *testing.T, want string) {
	program, err := Find()
	require.NoError(t, err)
	assert.Equal(t, want, program)
	assert.Equal(t, filepath.Dir(want), OffPathDir())
	onPath, _ := exec.LookPath("git")
	assert.Equal(t, want, onPath, "aoci, as our child, finds it too")
}

func TestAGitJustInstalledIsFoundThroughTheRegistry(t *testing.T) {
	dir := filepath.Join(withoutGit(t), "我的 Git")
	const name = `SOFTWARE\GitForWindows`
	key, existed, err := registry.CreateKey(registry.CURRENT_USER, name, registry.SET_VALUE)
	require.NoError(t, err)
	defer key.Close()
	machinetest.Need(t, !existed, "an account that has never installed Git")
	t.Cleanup(func() { assert.NoError(t, registry.DeleteKey(registry.CURRENT_USER, name)) })
	require.NoError(t, key.SetStringValue("InstallPath", dir))
	assertFound(t, install(t, dir))
}

func TestGitIsFoundInTheNewestGitHubDesktop(t *testing.T) {
	desktop := filepath.Join(withoutGit(t), "GitHubDesktop")
	install(t, filepath.Join(desktop, `app-3.4.9\resources\app\git`))
	assertFound(t, install(t, filepath.Join(desktop, `app-3.4.10\resources\app\git`)))
}
