// Package aocitest gives tests an aoci to run, and repositories that it has indexed.
package aocitest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
)

// The releases of aoci that differ in ways that we depend on. The stand-in plays whichever it is built as.
const (
	// RC5 is the one that the stand-in can be compared with. It never aligns with empty, binary or
	// very large files, refuses names with brackets, and will not set up where Git tracks a secret.
	RC5 = "0.1.0-rc5"
	// RC23 takes any repository. It passes over the files that it cannot describe, but counts them.
	RC23 = "0.1.0-rc23"
	// V02 ties cursors to one process, and its reports hold fields that we do not know.
	V02 = "0.2.0-rc4"
	// Version is the release that StandIn plays: the one that we pin.
	Version = RC23
)

// Real reports whether Program is the real aoci.
func Real() bool { return os.Getenv("AOCI_BIN") != "" }

// Program returns the real aoci when AOCI_BIN names it, and else the stand-in.
func Program(t testing.TB) aoci.Program {
	t.Helper()
	if Real() {
		return describe(t, os.Getenv("AOCI_BIN"))
	}
	return StandIn(t)
}

// StandIn returns the stand-in. Where there is no go tool, as under Wine, AOCI_STANDIN_BIN names it.
func StandIn(t testing.TB) aoci.Program {
	t.Helper()
	if path := os.Getenv("AOCI_STANDIN_BIN"); path != "" {
		return describe(t, path)
	}
	return describe(t, Build(t, runtime.GOOS, Version))
}

// As returns a stand-in that plays another release.
func As(t testing.TB, version string) aoci.Program {
	t.Helper()
	return describe(t, Build(t, runtime.GOOS, version))
}

// Build builds the stand-in for a system, as a version, and returns its path.
func Build(t testing.TB, goos, version string) string {
	t.Helper()
	name := "aoci"
	if goos == "windows" {
		name += ".exe"
	}
	return machinetest.Build(t, machinetest.Program{Package: "./backend/aoci/aocitest/standin", Name: name, GOOS: goos, LDFlags: "-X main.version=" + version})
}

var described sync.Map

func describe(t testing.TB, path string) aoci.Program {
	t.Helper()
	if known, ok := described.Load(path); ok {
		return known.(aoci.Program)
	}
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	version, err := aoci.VersionOf(t.Context(), path)
	require.NoError(t, err)
	program := aoci.Program{Path: path, Version: version, SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
	described.Store(path, program)
	return program
}

// Indexed returns an aligned, committed copy of gittest.Sample in a folder called name.
// Each program does that work once, and the result is copied, as a clone would be.
func Indexed(t testing.TB, program aoci.Program, name string) string {
	t.Helper()
	// Without its hash, there is no telling whether a program has changed.
	if program.SHA256 == "" {
		return IndexedWith(t, program, name, gittest.Sample())
	}
	key := sha256.Sum256(fmt.Append(nil, program.SHA256, gittest.Sample()))
	template := filepath.Join(machinetest.Root(), "build", "cache", "indexed", fmt.Sprintf("%.6x", key))
	unlock, err := filelock.Lock(t.Context(), template+".lock")
	require.NoError(t, err)
	defer unlock()
	if _, err := os.Stat(template); err != nil {
		require.NoError(t, os.RemoveAll(template+".new"))
		require.NoError(t, os.CopyFS(template+".new", os.DirFS(IndexedWith(t, program, "sample", gittest.Sample()))))
		require.NoError(t, os.Rename(template+".new", template))
	}
	root := filepath.Join(paths.Resolve(t.TempDir()), name)
	require.NoError(t, os.CopyFS(root, os.DirFS(template)))
	return root
}

// IndexedWith is Indexed for other files.
func IndexedWith(t testing.TB, program aoci.Program, name string, files map[string]string) string {
	t.Helper()
	root := gittest.New(t, name, files)
	require.NoError(t, program.In(root).Init(t.Context(), "en-US"))
	require.NoError(t, program.In(root).Scan(t.Context()))
	Fill(t, program, root)
	gittest.Commit(t, root, "Add the index")
	return root
}
