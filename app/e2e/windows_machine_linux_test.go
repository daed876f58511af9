package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/machinetest"
)

// windowsMachine is a scratch account under Wine with Git and aoci-tray.exe. Its folders have
// spaces and Chinese in their names.
type windowsMachine struct {
	*desktoptest.Wine
	t *testing.T
}

const windowsProgram = `C:\AOCI Tray\aoci-tray.exe`

func newWindowsMachine(t *testing.T) windowsMachine {
	machinetest.Isolate(t)
	wine := desktoptest.StartWine(t)
	wine.LendGit()
	wine.Env = append(wine.Env, `AOCI_TRAY_HOME=C:\数据 data`, `DSH_HOME=C:\dsh`)
	wine.Build("./app/aoci-tray", wine.Path(windowsProgram))
	return windowsMachine{Wine: wine, t: t}
}

// exits runs a command that must end with that status, and returns what it printed.
func (m windowsMachine) exits(status int, args ...string) string {
	m.t.Helper()
	result := m.Run(windowsProgram, args...)
	require.Equal(m.t, status, result.Exit, "%s: %s%s", args, result.Stderr, result.Stdout)
	return string(result.Stdout)
}

// must runs a command that must succeed, and returns what it printed.
func (m windowsMachine) must(args ...string) string {
	m.t.Helper()
	return m.exits(0, args...)
}
