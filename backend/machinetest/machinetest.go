// Package machinetest keeps tests away from the real machine, and builds the programs they run.
package machinetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
)

// The go tool needs the environment from before any test changed it.
var toolEnv = os.Environ()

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

// Program says how to build one of the checkout's programs.
type Program struct {
	// Package is a path such as "./app/aoci-tray"; Name is the file to make.
	Package, Name string
	// GOOS defaults to this system's.
	GOOS    string
	Cgo     bool
	Tags    string
	LDFlags string
}

var built sync.Map

// Build builds a program, or finds it up to date, and returns its path. Copy it before changing it.
func Build(t testing.TB, p Program) string {
	t.Helper()
	build, _ := built.LoadOrStore(p, sync.OnceValues(p.build))
	path, err := build.(func() (string, error))()
	require.NoError(t, err)
	return path
}

func (p Program) build() (string, error) {
	dir := filepath.Join(Root(), "build", "cache", "programs", fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, p))))
	unlock, err := filelock.Lock(context.Background(), filepath.Join(dir, "lock"))
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(dir, p.Name)
	cmd := exec.Command("go", "build", "-o", path, "-tags", p.Tags, "-ldflags", "-s -w "+p.LDFlags, p.Package)
	cmd.Dir = Root()
	cmd.Env = append(slices.Clone(toolEnv), "GOOS="+p.GOOS, "CGO_ENABLED=0")
	if p.Cgo {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", p.Package, err, strings.TrimSpace(string(out)))
	}
	return path, nil
}
