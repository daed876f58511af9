// Package paths tells when two spellings name the same place.
package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Resolve makes a path absolute and follows its links, as far as it exists.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// Same reports whether two absolute paths name one place. It does not touch the disk.
func Same(a, b string) bool {
	return key(runtime.GOOS, a) == key(runtime.GOOS, b)
}

// Within reports whether an absolute path is dir or lies below it. It does not touch the disk.
func Within(dir, path string) bool {
	for ; !Same(dir, path); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// IsDir reports whether path is a folder, or a link or cloud placeholder for one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether anything is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func key(goos, path string) string {
	path = filepath.Clean(path)
	if goos != "windows" {
		return path
	}
	path = strings.TrimSuffix(strings.ReplaceAll(path, "/", `\`), `\`)
	// Both WSL spellings name one share, and below it case matters.
	for _, host := range []string{`\\wsl$\`, `\\wsl.localhost\`} {
		if len(path) > len(host) && strings.EqualFold(path[:len(host)], host) {
			distribution, rest, _ := strings.Cut(path[len(host):], `\`)
			return `\\wsl$\` + strings.ToLower(distribution) + `\` + rest
		}
	}
	return strings.ToLower(path)
}
