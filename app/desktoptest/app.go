package desktoptest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

// InstallTray puts aoci-tray into a fresh folder, and returns its path.
// With no window program beside it, it opens pages in the browser: see Browser.
func InstallTray(t testing.TB) string {
	t.Helper()
	return install(t, t.TempDir(), machinetest.Program{Package: "./app/aoci-tray", Name: "aoci-tray"})
}

// InstallApp is InstallTray with the window program too.
func InstallApp(t testing.TB) (tray, window string) {
	t.Helper()
	hasWebKit := proc.Command("pkg-config", "--exists", "webkit2gtk-4.1").Run() == nil
	machinetest.Need(t, hasWebKit, "the development files of WebKitGTK")
	tray = InstallTray(t)
	program := machinetest.Program{Package: ".", Name: "aoci-tray-window", Cgo: true, Tags: "desktop,production,webkit2_41"}
	return tray, install(t, filepath.Dir(tray), program)
}

func install(t testing.TB, dir string, program machinetest.Program) string {
	path := filepath.Join(dir, program.Name)
	// A child copies it: a file that this process had open for writing might not start.
	output(t, proc.Command("cp", machinetest.Build(t, program), path))
	return path
}

// Browser stands in for the person's browser, in programs started from now on.
// It returns a function that gives all the addresses opened so far, one a line.
func Browser(t testing.TB) (opened func() string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "xdg-open")
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\nprintf '%s\\n' \"$1\" >>\"$0.log\"\n"), 0o755))
	t.Setenv("PATH", filepath.Dir(path)+":"+os.Getenv("PATH"))
	return func() string {
		log, _ := os.ReadFile(path + ".log")
		return string(log)
	}
}
