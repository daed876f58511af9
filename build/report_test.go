package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReportCountsEveryWayOfFailingAndExplainsSkips(t *testing.T) {
	dir := t.TempDir()
	const head = "package p\nimport (\"os\"; \"testing\")\nvar _ = os.Exit\n"
	for name, content := range map[string]string{
		"go.mod":           "module sample\ngo 1.26\n",
		"good/a_test.go":   head + `func TestPass(t *testing.T) { t.Log("quiet") }; func TestSkip(t *testing.T) { t.Log("x"); t.Skip("needs wine") }`,
		"bad/a_test.go":    head + `func TestFail(t *testing.T) { t.Error("wrong answer") }`,
		"crash/a_test.go":  head + `func TestCrash(t *testing.T) { println("last words"); os.Exit(3) }`,
		"broken/a_test.go": head + `var x = missingName`,
		"none/a.go":        "package p",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	var out strings.Builder
	report := newReport(&out)
	cmd := exec.Command("go", "test", "-json", "-vet=off", "./...")
	cmd.Dir, cmd.Stdout = dir, report
	require.Error(t, cmd.Run())

	assert.False(t, report.finish())
	for _, want := range []string{"wrong answer", "last words", "missingName", "Skipped: needs wine\n    sample/good.TestSkip\n"} {
		assert.Contains(t, out.String(), want)
	}
	assert.NotContains(t, out.String(), "quiet")
	assert.True(t, strings.HasSuffix(out.String(), "\n1 passed, 3 failed, 1 skipped\n"), out.String())
	assert.False(t, newReport(&out).finish(), "a run with no test is no success")
}
