package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestConsoleArgumentsStayText(t *testing.T) {
	args := []string{"--repo", `C:\项目 R&D\100%PATH%\a^b (1)!`, "a&b", "x|y>z", "!PATH!", `say "hi" & bye`, ""}
	dir := filepath.Clean(os.TempDir()) // The console stays open, and holds its folder.
	assert.Equal(t, append([]string{filepath.Base(dir)}, args...), consoleGets(t, dir, args...))
}
