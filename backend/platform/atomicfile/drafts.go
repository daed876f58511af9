package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// RemoveDrafts clears what killed writers left beside a file, however young.
// The caller must hold a lock that keeps our other writers of it away.
func RemoveDrafts(path string) {
	dir, name := filepath.Split(Target(path))
	drafts, _ := fs.Glob(os.DirFS(dir), "."+name+".aoci-tray-*")
	for _, draft := range drafts {
		_ = os.Remove(filepath.Join(dir, draft))
	}
}
