package machinetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/filelock"
)

// The go tool needs the environment from before any test changed it.
var toolEnv = os.Environ()

// runID is the same in every package of one "go run ./build test", and empty otherwise.
var runID = os.Getenv("AOCI_TRAY_TEST_RUN")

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
	// Even asking the go tool whether a program is up to date takes a second.
	stamp := filepath.Join(dir, "built-in-run")
	builtIn, _ := os.ReadFile(stamp)
	if runID != "" && string(builtIn) == runID {
		return path, nil
	}
	cmd := exec.Command("go", "build", "-o", path, "-tags", p.Tags, "-ldflags", "-s -w "+p.LDFlags, p.Package)
	cmd.Dir = Root()
	cmd.Env = append(slices.Clone(toolEnv), "GOOS="+p.GOOS, "CGO_ENABLED=0")
	if p.Cgo {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", p.Package, err, strings.TrimSpace(string(out)))
	}
	return path, os.WriteFile(stamp, []byte(runID), 0o644)
}
