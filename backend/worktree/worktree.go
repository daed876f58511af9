// Package worktree knows the other folders in which an attached project is checked out.
//
// Git ties a worktree to its repository with three small files. The worktree's ".git" names a
// folder of records. In that folder, "commondir" names the repository's own Git folder, and
// "gitdir" leads back to the worktree. We read those files and start no process, because a
// tool call asks each time. The bridge plugin follows the same rule in its own code.
//
// A worktree is served as its project with another Root. Nothing about it is stored.
package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// Worktree is one more folder of a project.
type Worktree struct {
	Root string `json:"root"`
	// Branch is empty when the worktree is on none.
	Branch string `json:"branch"`
	// HasIndex is false when what is checked out there holds no index.
	HasIndex bool `json:"has_index"`
}

// Containing finds the project that a path lies in, or else the one in whose worktree it lies.
// That project comes with the worktree as its Root.
func Containing(projects store.Projects, path string) (store.Project, bool) {
	if p, found := projects.Containing(path); found {
		return p, true
	}
	root, found := topOf(paths.Resolve(path))
	if !found || !isLinked(root) {
		return store.Project{}, false
	}
	p, found := ownerOf(projects, commonDir(root))
	if !found {
		return store.Project{}, false
	}
	p.MainRoot, p.Root = p.Root, root
	return p, true
}

// Of lists a project's worktrees by path. It leaves out those whose folder is gone, and those
// that are served as another project.
func Of(projects store.Projects, p store.Project) []Worktree {
	worktrees := []Worktree{}
	common := commonDir(p.Root)
	if common == "" {
		return worktrees
	}
	folders, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, folder := range folders {
		records := filepath.Join(common, "worktrees", folder.Name())
		root := filepath.Dir(follow(records, "gitdir"))
		served, found := Containing(projects, root)
		if found && served.InWorktree() && served.Slug == p.Slug && paths.Same(gitDir(root), records) {
			worktrees = append(worktrees, Worktree{Root: root, Branch: branchIn(records), HasIndex: HasIndex(root)})
		}
	}
	slices.SortFunc(worktrees, func(a, b Worktree) int { return strings.Compare(a.Root, b.Root) })
	return worktrees
}

// HasIndex reports whether a worktree has a copy of the index. It has none if it was made before
// the index was saved to Git.
func HasIndex(root string) bool { return index.At(root).Has(aoci.RootFile) }

// ownerOf finds the project of a repository. Its main folder goes before an attached worktree.
func ownerOf(projects store.Projects, common string) (store.Project, bool) {
	if filepath.Base(common) == ".git" {
		if p, found := projects.ByRoot(filepath.Dir(common)); found {
			return p, true
		}
	}
	for _, p := range projects.Items {
		if paths.Same(commonDir(p.Root), common) {
			return p, true
		}
	}
	return store.Project{}, false
}

// topOf finds the nearest folder that has a ".git".
func topOf(path string) (string, bool) {
	for ; !paths.Exists(filepath.Join(path, ".git")); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return "", false
		}
	}
	return path, true
}

// isLinked reports whether a repository knows a folder as its worktree. Any folder can say that
// it is one, so the way back counts.
func isLinked(root string) bool {
	records := gitDir(root)
	return follow(records, "commondir") != "" && paths.Same(follow(records, "gitdir"), filepath.Join(root, ".git"))
}

// gitDir is the folder that holds a checkout's HEAD, or "".
func gitDir(root string) string {
	dotGit := filepath.Join(root, ".git")
	if paths.IsDir(dotGit) {
		return paths.Resolve(dotGit)
	}
	return follow(root, ".git")
}

// commonDir is the Git folder that all checkouts of one repository share, or "".
func commonDir(root string) string {
	own := gitDir(root)
	if common := follow(own, "commondir"); common != "" {
		return common
	}
	return own
}

// follow gives the place that a file in a folder names, or "" if there is no such file.
func follow(folder, file string) string {
	target := strings.TrimPrefix(lineIn(folder, file), "gitdir: ")
	switch {
	case target == "":
		return ""
	case filepath.IsAbs(target):
		return paths.Resolve(target)
	}
	return paths.Resolve(filepath.Join(folder, target))
}

func branchIn(records string) string {
	branch, onBranch := strings.CutPrefix(lineIn(records, "HEAD"), "ref: refs/heads/")
	// A repository that keeps its branches in a reftable has this stand-in for every HEAD.
	if !onBranch || branch == ".invalid" {
		return ""
	}
	return branch
}

// lineIn reads one of Git's one-line files. One that cannot be read ties nothing together.
func lineIn(folder, file string) string {
	if folder == "" {
		return ""
	}
	text, _ := atomicfile.Read(filepath.Join(folder, file))
	return strings.TrimRight(string(text), "\r\n")
}
