package desktop_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
)

const reportVariable = "DESKTOP_TEST_REPORT"

// As the program in a console, this executable reports its folder and arguments.
func TestMain(m *testing.M) {
	if path := os.Getenv(reportVariable); path != "" {
		dir, _ := os.Getwd()
		report, _ := json.Marshal(append([]string{filepath.Base(dir)}, os.Args[1:]...))
		_ = os.WriteFile(path, report, 0o644)
		return
	}
	m.Run()
}

func consoleGets(t *testing.T, dir string, args ...string) (got []string) {
	report := filepath.Join(t.TempDir(), "report")
	t.Setenv(reportVariable, report)
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, desktop.Console(dir, self, args...))
	desktoptest.Wait(t, "the command to run", func() bool {
		data, _ := os.ReadFile(report)
		return json.Unmarshal(data, &got) == nil
	})
	return got
}

func TestOnlyPagesAndFoldersAreOpened(t *testing.T) {
	for _, target := range []string{"", "calc.exe", "file:///etc/passwd", "javascript:alert(1)", "ms-msdt://x", "--help", "http://"} {
		assert.Equal(t, "open_refused", fault.Code(desktop.Open(target)), target)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	assert.Equal(t, "folder_missing", fault.Code(desktop.Open(self)))
}
