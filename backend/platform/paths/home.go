package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// ExpandHome reads a leading "~" in a typed path as the person's home folder, as a shell would.
func ExpandHome(typed string) string {
	if typed != "~" && !strings.HasPrefix(typed, "~/") && !strings.HasPrefix(typed, `~\`) {
		return typed
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, typed[1:])
}
