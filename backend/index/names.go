package index

import (
	"context"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"aocitray/backend/platform/paths"
	"aocitray/backend/state"
)

// Name spells a typed path as the index does. The whole repository is ".".
func (f Files) Name(typed string) string {
	if state.IsTable(typed) {
		return typed
	}
	if filepath.IsAbs(typed) {
		if relative, err := filepath.Rel(paths.Resolve(f.root), paths.Resolve(typed)); err == nil {
			typed = relative
		}
	}
	return path.Clean(filepath.ToSlash(typed))
}

// InCaseOf gives a name the letter case that it has among some files, or their folders. Windows opens
// "Docs" for "docs", so people type either there. Git and the index know only one of them.
func InCaseOf(files []string, name string) string {
	holdsIt := func(file string) bool { return IsUnder(file, name) }
	if runtime.GOOS != "windows" || slices.ContainsFunc(files, holdsIt) {
		return name
	}
	depth := strings.Count(name, "/") + 1
	for _, file := range files {
		steps := strings.Split(file, "/")
		start := strings.Join(steps[:min(depth, len(steps))], "/")
		if strings.EqualFold(start, name) {
			return start
		}
	}
	return name
}

// InGitsCase is [InCaseOf] the files that Git lists.
func (f Files) InGitsCase(ctx context.Context, names []string) []string {
	if runtime.GOOS != "windows" || len(names) == 0 {
		return names
	}
	// If Git cannot list them, the names stay as they are, and whatever uses them says why.
	files, _ := f.repository().Files(ctx)
	respelled := make([]string, len(names))
	for i, name := range names {
		respelled[i] = InCaseOf(files, name)
	}
	return respelled
}

// IsUnder reports whether an entry's path is a [Files.Name], or lies in the folder of that name.
func IsUnder(entryPath, name string) bool {
	return name == "." || entryPath == name || strings.HasPrefix(entryPath, strings.TrimSuffix(name, "/")+"/")
}
