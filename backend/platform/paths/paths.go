// Package paths tells when two spellings name the same place.
package paths

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Resolve gives the real name of a path, as far as it exists: absolute, and past every link.
// On Windows that includes junctions, mounted folders, and substituted and mapped drives.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := finalPath(path); err == nil {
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

// LeadsTo reports whether a path is another name for a place, given by its real name.
func LeadsTo(path, place string) bool {
	// A share is already known by its real name, and asking one that is away takes long.
	if strings.HasPrefix(path, `\\`) {
		return Same(path, place)
	}
	return Same(Resolve(path), place)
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

// IsFile reports whether info describes an ordinary file, or a cloud placeholder for one.
// Use it in place of IsRegular, which is false for OneDrive's placeholders.
func IsFile(info fs.FileInfo) bool {
	return info.Mode().Type()&^fs.ModeIrregular == 0 && !isJunction(info)
}

// Exists reports whether anything is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// key is the same for all spellings of a path that a system takes as one.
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
