//go:build !windows

package paths

import (
	"io/fs"
	"path/filepath"
)

func finalPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

func isJunction(fs.FileInfo) bool { return false }
