package discover

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// KnownFolder is a folder that DSH or one of its plugins has noted, and that still exists.
type KnownFolder struct {
	Path, Title string
	// NotedIn is the file that names it.
	NotedIn string
}

// Workspaces lists the folders that have been opened in the home's DSH, in its order.
// One may come twice.
func (h Home) Workspaces() (found []KnownFolder) {
	var file struct {
		Global struct{ WorkspaceIDs []string }
		Tables struct{ Workspaces map[string]KnownFolder }
	}
	readJSON(filepath.Join(h.Path, "storages", "workspace.json"), &file)
	all := file.Tables.Workspaces
	for _, id := range slices.Concat(file.Global.WorkspaceIDs, slices.Sorted(maps.Keys(all))) {
		if isFolder(all[id].Path) {
			found = append(found, all[id])
		}
	}
	return found
}

// PluginProjects lists the repositories that the dsh-aoci plugin has recorded.
func (h Home) PluginProjects() (found []KnownFolder) {
	dirs := []string{h.Path} // The plugin uses this one when it cannot tell its profile.
	for _, profile := range h.Profiles {
		dirs = append(dirs, ProfileDir(h.Path, profile))
	}
	for _, dir := range dirs {
		file := filepath.Join(dir, "state", "aoci", "projects.json")
		var records []struct{ Root string }
		readJSON(file, &records)
		for _, record := range records {
			if isFolder(record.Root) {
				found = append(found, KnownFolder{Path: record.Root, NotedIn: file})
			}
		}
	}
	return found
}

// readJSON reads what it can of a file that some program wrote and that may not be there.
func readJSON(path string, into any) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into)
}
