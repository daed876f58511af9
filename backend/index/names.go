package index

import (
	"path"
	"path/filepath"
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

// IsUnder reports whether an entry's path is a [Files.Name], or lies in the folder of that name.
func IsUnder(entryPath, name string) bool {
	return name == "." || entryPath == name || strings.HasPrefix(entryPath, strings.TrimSuffix(name, "/")+"/")
}
