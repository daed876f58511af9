package watch

import (
	"os"
	"path"
	"path/filepath"
)

// Git writes one of these whenever it commits, stages, switches branches or merges.
var gitStateFiles = []string{"index", "HEAD", "logs/HEAD", "MERGE_HEAD"}

// inGitFolder is true for a name directly in Git's folder. Each of Git's steps takes a lock there.
func inGitFolder(name string) bool { return path.Dir(name) == ".git" }

// lookAtGit notes when Git last moved, and reports whether that is news. It starts no process.
func (t *tree) lookAtGit() (moved bool) {
	for _, name := range gitStateFiles {
		info, err := os.Stat(filepath.Join(t.gitDir, name))
		if err == nil && t.edits.touchGit(info.ModTime()) {
			moved = true
		}
	}
	return moved
}
