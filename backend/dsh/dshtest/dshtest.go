// Package dshtest runs the real DSH against a scripted model on loopback.
//
// Call machinetest.Isolate first: DSH uses the scratch home that it sets. The install folder
// pins the release, which "go run ./build test" installs into build/cache/dsh.
package dshtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// Version is the release that the install folder pins.
const Version = "0.1.0-rc.8"

// A run takes seconds; this only ends one that hangs.
const patience = 5 * time.Minute

// Need skips the test unless Node and DSH are installed, and returns both paths.
func Need(t testing.TB) (node, script string) {
	t.Helper()
	problem := os.Getenv("AOCI_TRAY_TEST_DSH_PROBLEM")
	machinetest.Need(t, problem == "", "DSH: "+problem)
	dir := os.Getenv("AOCI_TRAY_TEST_DSH")
	if dir == "" {
		dir = filepath.Join(machinetest.Root(), "build", "cache", "dsh")
	}
	script = filepath.Join(dir, "node_modules", "@deepseek-ai", "dsh", "lib", "bin.js")
	machinetest.Need(t, paths.Exists(script), "DSH in "+dir)
	node, err := exec.LookPath("node")
	machinetest.Need(t, err == nil, "node")
	return node, script
}

// OnPath puts a launcher called dsh first on PATH, as a global install does, and returns it.
func OnPath(t testing.TB) string {
	t.Helper()
	node, script := Need(t)
	requireIsolation(t)
	dir := t.TempDir()
	name, text := "dsh", fmt.Sprintf("#!/bin/sh\nexec '%s' '%s' \"$@\"\n", node, script)
	if runtime.GOOS == "windows" {
		name, text = "dsh.cmd", fmt.Sprintf("@\"%s\" \"%s\" %%*\r\n", node, script)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return filepath.Join(dir, name)
}

// Result is what a run of DSH left.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Command prepares DSH, for a test that keeps it running.
func Command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	node, script := Need(t)
	requireIsolation(t)
	cmd := proc.Command(node, append([]string{script}, args...)...)
	cmd.Dir = dir
	return cmd
}

// Run runs DSH in dir to its end.
func Run(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := Command(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	exit, err := proc.RunTree(ctx, cmd, false)
	require.NoError(t, err, stderr.String())
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Exit: exit}
}

// DumpConfig prints the rows that a profile composes. It checks syntax and targets, and no more.
func DumpConfig(t testing.TB, profile string, flags ...string) Result {
	t.Helper()
	return Run(t, t.TempDir(), append(append([]string{"--profile", profile}, flags...), "--dump-config")...)
}

// Headless runs one conversation in dir, with the model that NewModel last started.
func Headless(t testing.TB, dir, task string, flags ...string) Result {
	t.Helper()
	return Run(t, dir, append(append([]string{"--profile", "headless"}, flags...), task)...)
}

func requireIsolation(t testing.TB) {
	t.Helper()
	require.NotEmpty(t, os.Getenv("DSH_HOME"), "call machinetest.Isolate first")
	require.True(t, strings.HasPrefix(os.Getenv("DEEPSEEK_BASE_URL"), "http://127.0.0.1:"), "the model must be on loopback")
}
