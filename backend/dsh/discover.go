package dsh

import (
	"bytes"
	"cmp"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"

	"aocitray/backend/platform/paths"
)

// Workspaces lists the folders that have been opened in any DSH home and still exist, in DSH's order.
func (m *Manager) Workspaces() []Workspace {
	projects, _ := m.store.Projects.Read()
	found := []Workspace{}
	for _, home := range m.Homes() {
		var file struct {
			Global struct{ WorkspaceIDs []string }
			Tables struct{ Workspaces map[string]Workspace }
		}
		readJSON(filepath.Join(home.Path, "storages", "workspace.json"), &file)
		for _, id := range slices.Concat(file.Global.WorkspaceIDs, slices.Sorted(maps.Keys(file.Tables.Workspaces))) {
			w := file.Tables.Workspaces[id]
			if !isFolder(w.Path) {
				continue
			}
			w.Path, w.Title = paths.Resolve(w.Path), cmp.Or(w.Title, filepath.Base(w.Path))
			if !slices.ContainsFunc(found, func(other Workspace) bool { return paths.Same(other.Path, w.Path) }) {
				_, w.Attached = projects.Containing(w.Path)
				found = append(found, w)
			}
		}
	}
	return found
}

func isFolder(path string) bool { return filepath.IsAbs(path) && paths.IsDir(path) }

// Importable lists the repositories that hand-written rows name, or that the dsh-aoci plugin
// recorded, in any DSH home, and that exist and are not attached.
func (m *Manager) Importable() []Candidate {
	projects, _ := m.store.Projects.Read()
	v, _ := m.look()
	found := []Candidate{}
	offer := func(root, source, file string) {
		if !isFolder(root) {
			return
		}
		root = paths.Resolve(root)
		_, attached := projects.ByRoot(root)
		if !attached && !slices.ContainsFunc(found, func(c Candidate) bool { return paths.Same(c.Root, root) }) {
			found = append(found, Candidate{Root: root, Name: filepath.Base(root), Source: source, File: file})
		}
	}
	for _, s := range v.stacksOf(v.homes...) {
		for _, r := range s.foreign {
			offer(r.repo, "row", r.layer.path)
		}
	}
	for _, home := range v.homes {
		dirs := []string{home.Path} // Where the plugin keeps it when it cannot tell its profile.
		for _, profile := range home.Profiles {
			dirs = append(dirs, profileDir(home.Path, profile))
		}
		for _, dir := range dirs {
			file := filepath.Join(dir, "state", "aoci", "projects.json")
			var records []struct{ Root string }
			readJSON(file, &records)
			for _, record := range records {
				offer(record.Root, "dsh-aoci", file)
			}
		}
	}
	return found
}

// NamesProgram reports whether a row that Withdraw would leave, in any DSH home, may run the program.
func (m *Manager) NamesProgram(path string) bool {
	v, _ := m.look()
	isIt := func(word string) bool {
		if !filepath.IsAbs(word) {
			word, _ = exec.LookPath(word)
		}
		return word != "" && samePlace(word, path)
	}
	for _, s := range v.stacksOf(v.homes...) {
		for _, r := range s.rows {
			if r.ours && !r.edited() {
				continue
			}
			// An expression could give any path.
			if isIt(r.command()) || slices.ContainsFunc(r.args(), isIt) || r.command() == "" && r.servesAoci() {
				return true
			}
		}
	}
	return slices.ContainsFunc(v.layers, func(l *layer) bool {
		return l.problem != nil && (bytes.Contains(l.data, []byte(path)) || bytes.Contains(l.data, []byte(filepath.ToSlash(path))))
	})
}

// AociRowIDs lists the rows of a profile that serve aoci's tools, ours or not.
func (m *Manager) AociRowIDs(home, profile string) (ids []string) {
	v, _ := m.look()
	for _, r := range v.stack(home, profile).rows {
		if r.id != "" && r.servesAoci() && !slices.Contains(ids, r.id) {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// ChosenHomes lists the homes that get our rows. There is always at least one.
func (m *Manager) ChosenHomes() []string {
	var chosen []string
	for _, home := range m.Homes() {
		if home.Chosen {
			chosen = append(chosen, home.Path)
		}
	}
	return chosen
}

// ToolRowIDs lists the ids of a profile's MCP clients and of our bridge, in any layer and whoever
// wrote them. A DSH that is started only for its model switches these off.
func (m *Manager) ToolRowIDs(home, profile string) (ids []string) {
	v, _ := m.look()
	for _, r := range v.stack(home, profile).rows {
		offersTools := lookup[string](r.value, "name") == mcpClient || r.servesAoci() || r.id == BridgeRowID
		if offersTools && r.id != "" && !slices.Contains(ids, r.id) {
			ids = append(ids, r.id)
		}
	}
	return ids
}
