package desktoptest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

// The go tool needs the environment from before any test changed it.
var toolEnv = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")

// Wine 8 lacks the call behind os.RemoveAll, so programs built for it turn on Go's own fallback.
// Reaching the switch by name, not by patching the library, keeps the build cache of use.
const deleteFallback = `
import _ "unsafe"

//go:linkname deleteatFallback internal/syscall/windows.TestDeleteatFallback
var deleteatFallback bool

func init() { deleteatFallback = true }
`

// Build builds a package of the checkout, such as "./app/aoci-tray", into the file exe on this machine.
func (w *Wine) Build(pkg, exe string, ldflags ...string) {
	w.t.Helper()
	w.compile([]string{"build"}, pkg, exe, "zz_wine.go", ldflags)
}

// BuildWindow builds the window program into the file exe on this machine. It never downloads WebView2.
func (w *Wine) BuildWindow(exe string) {
	w.t.Helper()
	w.compile([]string{"build", "-tags", "desktop,production,wv2runtime.error"}, ".", exe, "zz_wine.go", nil)
}

// BuildForWine is Wine.Build for a test that has not started Wine yet.
func BuildForWine(t testing.TB, pkg, exe string, ldflags ...string) {
	t.Helper()
	(&Wine{t: t}).Build(pkg, exe, ldflags...)
}

// Test runs the tests of a package that match a -run pattern, and fails unless they ran and passed.
func (w *Wine) Test(pkg, pattern string) {
	w.t.Helper()
	exe := filepath.Join(w.t.TempDir(), "test.exe")
	w.compile([]string{"test", "-c", "-vet=off"}, pkg, exe, "zz_wine_test.go", nil)
	cmd := w.Command(exe, "-test.v", "-test.timeout", "5m", "-test.run", pattern)
	cmd.Dir = filepath.Join(machinetest.Root(), pkg)
	result := w.finish(cmd)
	w.t.Logf("%s%s", result.Stdout, result.Stderr)
	require.Zero(w.t, result.Exit, "the tests of %s failed under Wine", pkg)
	require.Contains(w.t, string(result.Stdout), "--- PASS", "no test of %s ran", pkg)
}

// In returns the same Windows, reporting to a subtest.
func (w *Wine) In(t testing.TB) *Wine { return &Wine{t: t, prefix: w.prefix, Env: slices.Clone(w.Env)} }

func (w *Wine) compile(verb []string, pkg, exe, extraFile string, ldflags []string) {
	w.t.Helper()
	scratch := w.t.TempDir()
	name, err := goTool("list", "-find", "-f", "{{.Name}}", pkg).Output()
	require.NoError(w.t, err, pkg)
	source, overlay := filepath.Join(scratch, "wine.go"), filepath.Join(scratch, "overlay.json")
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(machinetest.Root(), pkg, extraFile): source}})
	require.NoError(w.t, err)
	require.NoError(w.t, os.WriteFile(source, []byte("package "+string(name)+deleteFallback), 0o644))
	require.NoError(w.t, os.WriteFile(overlay, replacements, 0o644))
	flags := "-s -w -checklinkname=0 " + strings.Join(ldflags, " ")
	output(w.t, goTool(append(verb, "-overlay", overlay, "-ldflags", flags, "-o", exe, pkg)...))
}

func goTool(args ...string) *exec.Cmd {
	cmd := proc.Command("go", args...)
	cmd.Dir, cmd.Env = machinetest.Root(), toolEnv
	return cmd
}
