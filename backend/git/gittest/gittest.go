// Package gittest makes real Git repositories for tests.
package gittest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
)

// Sample is a small project: three files that aoci indexes and one test that it observes.
func Sample() map[string]string {
	return map[string]string{
		"README.md":     "# Sample\n",
		"src/a.go":      "package src\n\nfunc A() int { return 1 }\n",
		"src/b.go":      "package src\n\nfunc B() int { return 2 }\n",
		"src/a_test.go": "package src\n",
	}
}

// New makes a repository in a folder called name, with the files committed.
func New(t testing.TB, name string, files map[string]string) string {
	t.Helper()
	if _, err := git.Find(); err != nil {
		t.Skip("Git is not installed")
	}
	root := filepath.Join(paths.Resolve(t.TempDir()), name)
	require.NoError(t, os.MkdirAll(root, 0o755))
	Git(t, root, "init", "--quiet", "--initial-branch=main")
	Git(t, root, "config", "user.name", "Test")
	Git(t, root, "config", "user.email", "test@example.invalid")
	for path, content := range files {
		Write(t, root, path, content)
	}
	Commit(t, root, "Start")
	return root
}

// Write saves a file below root, making its folders.
func Write(t testing.TB, root, path, content string) {
	t.Helper()
	path = filepath.Join(root, path)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

// Read returns a file below root.
func Read(t testing.TB, root, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(root, path))
	require.NoError(t, err)
	return string(content)
}

// Commit commits everything.
func Commit(t testing.TB, root, subject string) {
	t.Helper()
	Git(t, root, "add", "--all")
	Git(t, root, "commit", "--quiet", "--allow-empty", "--message", subject)
}

// Git runs git in root and returns what it printed.
func Git(t testing.TB, root string, args ...string) string {
	t.Helper()
	out, err := git.Repo{Root: root}.Run(t.Context(), args...)
	require.NoError(t, err)
	return strings.TrimRight(string(out), "\n")
}
