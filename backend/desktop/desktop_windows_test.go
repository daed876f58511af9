package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestConsoleArgumentsStayText(t *testing.T) {
	args := []string{"--repo", `C:\项目 R&D\100%\a^b (1)!`, "a&b", "x|y>z", "!PATH!", `say "hi" & bye`, ""}
	if os.Getenv("WINEPREFIX") == "" { // Unlike Windows' cmd, Wine's expands a value a second time.
		args = append(args, "%PATH%")
	}
	dir := filepath.Clean(os.TempDir()) // The console stays open, and holds its folder.
	assert.Equal(t, append([]string{filepath.Base(dir)}, args...), consoleGets(t, dir, args...))
}
