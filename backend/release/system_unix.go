//go:build !windows

package release

import (
	"os"
	"path/filepath"
	"runtime"
)

func systemFolder() string { return userFolder() }

func userFolder() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "aoci", "bin")
}

func makeFolder(dir string) error { return os.Mkdir(dir, 0o755) }

func processor() string { return runtime.GOARCH }
