package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
)

func needLongTier(t *testing.T) {
	if !machinetest.Real() {
		t.Skip("compiles everything for three systems: run with --real")
	}
	machinetest.Need(t, hasToolkit(), "the development files of GTK and WebKit")
	t.Chdir(machinetest.Root())
}

func TestEveryPlatformIsPackedAndTheLinuxArchiveRuns(t *testing.T) {
	needLongTier(t)
	machinetest.NeedPrograms(t, "makensis", "tar", "sha256sum")
	dist := t.TempDir()
	require.NoError(t, (&packaging{version: "v9.8.7-rc1"}).writeTo(dist))

	t.Chdir(dist)
	linux := "linux_" + runtime.GOARCH + ".tar.gz"
	checked := succeed(t, "sha256sum", "--check", "SHA256SUMS")
	for _, name := range []string{"windows_amd64_setup.exe", "windows_amd64.zip", "windows_arm64.zip", linux} {
		assert.Contains(t, checked, "aoci-tray_9.8.7-rc1_"+name+": OK")
	}
	machinetest.Isolate(t)
	succeed(t, "tar", "-xf", "aoci-tray_9.8.7-rc1_"+linux)
	assert.Contains(t, succeed(t, "./aoci-tray/aoci-tray", "--version"), "9.8.7-rc1")
	licences, err := os.ReadFile("aoci-tray/THIRD-PARTY.txt")
	require.NoError(t, err)
	assert.Contains(t, string(licences), "===== systray@")
	assert.Contains(t, string(licences), "===== react =====")
}

func TestWailsBuildMakesEveryProgram(t *testing.T) {
	needLongTier(t)
	if !installed("wails") {
		t.Skip("needs the Wails CLI")
	}
	// Other tests are reading the page's files, so it is not built again.
	succeed(t, "wails", "build", "-m", "-nosyncgomod", "-s", "-clean", "-platform", "windows/amd64")
	for _, name := range []string{"aoci-tray-window.exe", "aoci-tray.exe", "aoci-tray-cli.exe"} {
		assert.NotZero(t, subsystem(t, filepath.Join(binDir, name)))
	}
}
