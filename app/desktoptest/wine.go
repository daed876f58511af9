package desktoptest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// Go's runtime needs ProcessPrng, which Wine 8 lacks.
const randomShim = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE p, SIZE_T n) { return SystemFunction036(p, (ULONG)n); }
`

const mingw = "x86_64-w64-mingw32-gcc"

// Wine is a fresh Windows 10 with its own registry and C: drive. It has no WebView2, no
// toasts and, until LendGit, no Git. For windows and tray icons, call Start before StartWine.
type Wine struct {
	// Env is added to the environment of each program. Our own variables, such as
	// AOCI_TRAY_HOME, are not inherited unless they hold an address, so Windows' defaults apply.
	Env []string

	t      testing.TB
	prefix string
}

// StartWine boots a Windows, which is shut down with all its programs when the test ends.
func StartWine(t testing.TB) *Wine {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("Wine needs Linux")
	}
	machinetest.NeedPrograms(t, "wine", "wineserver", mingw)
	template := wineTemplate(t)
	w := &Wine{t: t, prefix: t.TempDir()}
	// The 800 MB system folder is shared; all that a program may write to is copied.
	for _, name := range []string{"system.reg", "user.reg", "userdef.reg", ".update-timestamp"} {
		output(t, proc.Command("cp", filepath.Join(template, name), w.prefix))
	}
	require.NoError(t, os.MkdirAll(w.Path(`C:\`), 0o755))
	output(t, proc.Command("cp", "-a", filepath.Join(template, "drive_c", "users"), filepath.Join(template, "drive_c", "ProgramData"), w.Path(`C:\`)))
	require.NoError(t, os.Symlink(filepath.Join(template, "drive_c", "windows"), w.Path(`C:\windows`)))
	t.Cleanup(w.shutDown)
	// Windows' services start now, so that they hold no later program's pipes.
	require.NoError(t, w.tool("wineserver", "--persistent").Run())
	require.NoError(t, w.Command("cmd", "/c", "exit").Run())
	return w
}

// wineTemplate makes, once, the Windows that each test's is copied from.
func wineTemplate(t testing.TB) string {
	version, err := proc.Command("wine", "--version").Output()
	require.NoError(t, err)
	w := &Wine{t: t, prefix: cachePath("wine", strings.Fields(string(version))[0]), Env: []string{"DISPLAY="}}
	unlock, err := filelock.Lock(context.Background(), w.prefix+".lock")
	require.NoError(t, err)
	defer unlock()
	ready := filepath.Join(w.prefix, "ready")
	if paths.Exists(ready) {
		return w.prefix
	}
	require.NoError(t, os.RemoveAll(w.prefix))
	require.NoError(t, w.Command("wineboot", "--init").Run())
	require.NoError(t, w.Command("winecfg", "-v", "win10").Run()) // A new one says it is Windows 7.
	require.NoError(t, w.tool("wineserver", "--wait").Run())
	compile := proc.Command(mingw, "-shared", "-O2", "-s", "-o", w.Path(`C:\windows\system32\bcryptprimitives.dll`), "-xc", "-", "-ladvapi32")
	compile.Stdin = strings.NewReader(randomShim)
	output(t, compile)
	// Wine makes the drive links again. One leads to /, which no tool that walks the checkout should meet.
	require.NoError(t, os.RemoveAll(filepath.Join(w.prefix, "dosdevices")))
	require.NoError(t, os.WriteFile(ready, nil, 0o644))
	return w.prefix
}

func (w *Wine) shutDown() {
	_ = w.tool("wineserver", "--kill").Run() // Only this prefix's server.
	_ = w.tool("wineserver", "--wait").Run()
}

func (w *Wine) tool(program string, args ...string) *exec.Cmd {
	cmd := proc.Command(program, args...)
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		ours := strings.HasPrefix(name, "AOCI_") || name == "DSH_HOME" || strings.HasSuffix(name, "APPDATA") || name == "USERPROFILE"
		if !ours || strings.HasPrefix(value, "http://") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "WINEPREFIX="+w.prefix, "WINEARCH=win64", "WINEDEBUG=-all", "LANG=C.UTF-8", "LC_ALL=C.UTF-8",
		"WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d")
	cmd.Env = append(cmd.Env, w.Env...)
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

// Command prepares a Windows program, named by its path on either system. Pass it to Run to
// have it run beside the test.
func (w *Wine) Command(exe string, args ...string) *exec.Cmd {
	return w.tool("wine", append([]string{exe}, args...)...)
}

// Run runs a Windows program to its end.
func (w *Wine) Run(exe string, args ...string) proc.Result {
	w.t.Helper()
	return w.finish(w.Command(exe, args...))
}

func (w *Wine) finish(cmd *exec.Cmd) proc.Result {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 4*Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	exit, err := proc.RunTree(ctx, cmd, false)
	require.NoError(w.t, err, "%s\n%s%s", cmd, &stdout, &stderr)
	return proc.Result{Stdout: []byte(stdout.String()), Stderr: []byte(stderr.String()), Exit: exit}
}

// Path gives the place on this machine of a path on the C: drive.
func (w *Wine) Path(windowsPath string) string {
	return filepath.Join(w.prefix, "drive_c", strings.ReplaceAll(windowsPath[len(`C:`):], `\`, "/"))
}

// Profile is the user's folder, such as C:\users\name.
func (w *Wine) Profile() string {
	return strings.TrimSpace(string(w.Run("cmd", "/c", "echo", "%USERPROFILE%").Stdout))
}

// WindowsPath gives the name by which Windows programs know a path of this machine.
func WindowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }
