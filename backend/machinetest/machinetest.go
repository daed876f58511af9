// Package machinetest keeps tests away from the real machine, and builds the programs they run.
package machinetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/paths"
)

// Root is the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// Real reports whether this is the "test --real" tier, with full stress tests and real databases.
func Real() bool { return os.Getenv("AOCI_TRAY_TEST_REAL") != "" }

// Need skips a test when the machine lacks something that CI installs. In CI it fails instead.
func Need(t testing.TB, present bool, what string) {
	t.Helper()
	if present {
		return
	}
	if os.Getenv("AOCI_TRAY_TEST_NO_SKIP") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// NeedPrograms is Need for programs on PATH.
func NeedPrograms(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		_, err := exec.LookPath(name)
		Need(t, err == nil, name)
	}
}

// Machine is a scratch user account.
type Machine struct {
	Home, DataDir, BinDir, DSHHome string
}

// Isolate points this process and its children at a scratch account whose path has a space and
// Chinese in it. Releases and DSH's model point at a closed loopback port until a test says otherwise.
func Isolate(t testing.TB) Machine {
	home := filepath.Join(paths.Resolve(t.TempDir()), "用户 home")
	m := Machine{
		Home: home, DataDir: filepath.Join(home, "data"),
		BinDir: filepath.Join(home, "aoci", "bin"), DSHHome: filepath.Join(home, ".dsh"),
	}
	require.NoError(t, os.MkdirAll(m.DSHHome, 0o755))
	const nowhere = "http://127.0.0.1:1"
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home,
		"APPDATA": filepath.Join(home, "Roaming"), "LOCALAPPDATA": filepath.Join(home, "Local"),
		"XDG_CONFIG_HOME": "", "XDG_STATE_HOME": "", "XDG_DATA_HOME": "",
		"LANGUAGE": "en", "LC_ALL": "", "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(t.TempDir(), "no-bus"), "DISPLAY": "", "WAYLAND_DISPLAY": "",
		"AOCI_TRAY_HOME": m.DataDir, "AOCI_TRAY_BIN_DIR": m.BinDir, "AOCI_TRAY_RELEASES": nowhere,
		"DSH_HOME": m.DSHHome, "DSH_TELEMETRY_DISABLED": "1", "DEEPSEEK_API_KEY": "",
		"DEEPSEEK_BASE_URL": nowhere, "DEEPSEEK_SEARCH_BASE_URL": nowhere,
	} {
		t.Setenv(name, value)
	}
	return m
}
