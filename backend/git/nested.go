package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/paths"
)

// The modes that Git gives to what is not a plain file.
const (
	submoduleMode = "160000"
	linkMode      = "120000"
)

// Nested is a submodule, or another repository inside this one. Its files are not this one's.
type Nested struct {
	// Path starts at the top of the outer repository.
	Path string `json:"path"`
	// Root is its own top folder, or "" for a submodule that has not been fetched.
	Root string `json:"root,omitempty"`
}

// Nested lists the submodules, and the repositories that lie inside without being ignored.
func (r Repo) Nested(ctx context.Context) ([]Nested, error) {
	names, err := r.trackedAs(ctx, submoduleMode)
	if err != nil {
		return nil, err
	}
	untracked, err := r.List(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range untracked {
		// Git does not look into another repository, and names only its folder.
		if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
			names = append(names, folder)
		}
	}
	slices.Sort(names)
	nested := []Nested{}
	for _, name := range slices.Compact(names) {
		found := Nested{Path: name}
		if root := filepath.Join(r.Root, name); isTop(root) {
			found.Root = root
		}
		nested = append(nested, found)
	}
	return nested, err
}

// TracksAsLink is true also where Git has checked the link out as a file that holds its target's
// name, as it usually does on Windows.
func (r Repo) TracksAsLink(ctx context.Context, name string) (bool, error) {
	links, err := r.trackedAs(ctx, linkMode, name)
	return len(links) > 0, err
}

func (r Repo) trackedAs(ctx context.Context, mode string, among ...string) ([]string, error) {
	staged, err := r.Staged(ctx, among)
	var names []string
	for _, file := range staged {
		if file.Mode == mode {
			names = append(names, file.Path)
		}
	}
	return names, err
}

func isTop(folder string) bool { return paths.Exists(filepath.Join(folder, ".git")) }

// RepositoriesIn finds the repositories near the top of a plain folder. It gives up early, since
// the folder may be a whole disk.
func RepositoriesIn(folder string) []string {
	const maxDepth, maxFolders = 3, 2000
	roots := []string{}
	level, seen := []string{folder}, 0
	for range maxDepth {
		var deeper []string
		for _, parent := range level {
			for _, child := range subfolders(parent) {
				seen++
				switch {
				case seen > maxFolders:
					return roots
				case isTop(child):
					roots = append(roots, child)
				default:
					deeper = append(deeper, child)
				}
			}
		}
		level = deeper
	}
	return roots
}

// subfolders passes over links, hidden folders and installed packages.
func subfolders(folder string) (found []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	return found
}
