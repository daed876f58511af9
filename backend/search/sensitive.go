package search

import (
	"path"
	"slices"
	"strings"
)

// Sensitive tells from its path in a repository whether a file may hold secrets.
func Sensitive(file string) bool {
	names := strings.Split(strings.ToLower(file), "/")
	return !admits(file) && !opaqueTypes[path.Ext(names[len(names)-1])] ||
		slices.ContainsFunc(names, func(name string) bool { return closedFolders[name] })
}
