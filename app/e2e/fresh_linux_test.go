package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

// TestAFreshCloneAndItsLinuxPackageEachDoTheMainJob uses the stand-in, because these builds
// install the pinned aoci and no other.
func TestAFreshCloneAndItsLinuxPackageEachDoTheMainJob(t *testing.T) {
	if !machinetest.Real() {
		t.Skip("builds everything from a fresh clone: run with --real")
	}
	machinetest.NeedPrograms(t, "makensis", "npm", "tar")
	clone := filepath.Join(t.TempDir(), "clone")
	gittest.Git(t, t.TempDir(), "clone", "--quiet", "file://"+machinetest.Root(), clone)
	succeed := func(t *testing.T, dir, program string, args ...string) string {
		cmd := proc.Command(program, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return string(out)
	}
	succeed(t, clone, "go", "run", "./build", "package")
	// The scratch account must not have to download and compile everything again.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		t.Setenv(name, strings.TrimSpace(succeed(t, clone, "go", "env", name)))
	}

	t.Run("package", func(t *testing.T) {
		archives, _ := filepath.Glob(filepath.Join(clone, "build", "dist", "*_linux_*.tar.gz"))
		require.Len(t, archives, 1)
		m, elsewhere := newMachine(t, aocitest.StandIn(t)), t.TempDir()
		succeed(t, elsewhere, "tar", "-xf", archives[0])
		m.Program = filepath.Join(elsewhere, "aoci-tray", "aoci-tray")
		mainJob(t, m, func() *exec.Cmd { return proc.Command(m.Program) })
	})
	t.Run("go run ./build run", func(t *testing.T) {
		m := newMachine(t, aocitest.StandIn(t))
		m.Program = filepath.Join(clone, "build", "bin", "aoci-tray")
		mainJob(t, m, func() *exec.Cmd {
			cmd := proc.Command("go", "run", "./build", "run")
			cmd.Dir, cmd.Env = clone, append(os.Environ(), "npm_config_update_notifier=false")
			return cmd
		})
	})
}
