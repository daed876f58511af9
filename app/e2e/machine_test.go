package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci"
	"aocitray/backend/engine"
	"aocitray/backend/machinetest/traytest"
)

// machine has a release server that offers aoci.
type machine struct{ *traytest.Machine }

func newMachine(t testing.TB, program aoci.Program) *machine {
	return &machine{traytest.New(t, program).WithReleases()}
}

// installedMachine starts where the guide's download ends.
func installedMachine(t testing.TB, program aoci.Program) *machine {
	return &machine{traytest.New(t, program).WithAoci()}
}

func (m *machine) status() engine.Overview {
	m.T.Helper()
	return traytest.JSON[engine.Overview](m.Machine, 0, "status")
}

// waitFor waits until the stored status of the only project satisfies holds.
func (m *machine) waitFor(what string, holds func(engine.ProjectStatus) bool) {
	m.T.Helper()
	desktoptest.Wait(m.T, what, func() bool {
		status, _ := engine.New(m.Store).Status()
		return len(status.Projects) == 1 && holds(status.Projects[0])
	})
}

// contents reads every file below dir.
func contents(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			files[name] = string(data)
		}
		return nil
	})
	return files
}

// A patch file as people keep them, which must come through everything byte for byte.
const ownPatch = "\ufeff# 我的设置\r\n- id: system-prompt   # keep\r\n  disabled: !!js \"false\"\r\n\r\n# the end"
