package dsh

import (
	"cmp"
	"path/filepath"
	"slices"

	"aocitray/backend/platform/paths"
)

// Workspace is a folder that the person has opened in DSH.
type Workspace struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	// Attached is true when the folder lies in one of our projects.
	Attached bool `json:"attached"`
}

// Candidate is a repository that was connected to DSH by other means and is not yet a project.
type Candidate struct {
	Root string `json:"root"`
	Name string `json:"name"`
	// Source is "row" for a hand-written row, and "dsh-aoci" for that plugin's list.
	Source string `json:"source"`
	// File is where it was found.
	File string `json:"file"`
}

// Workspaces lists the folders that have been opened in any DSH home and still exist, in DSH's order.
func (m *Manager) Workspaces() []Workspace {
	projects, _ := m.store.Projects.Read()
	found := []Workspace{}
	for _, home := range m.Homes() {
		for _, folder := range home.Workspaces() {
			path := paths.Resolve(folder.Path)
			if slices.ContainsFunc(found, func(w Workspace) bool { return paths.Same(w.Path, path) }) {
				continue
			}
			_, attached := projects.Containing(path)
			found = append(found, Workspace{Path: path, Title: cmp.Or(folder.Title, filepath.Base(folder.Path)), Attached: attached})
		}
	}
	return found
}

// Importable lists the repositories that hand-written rows name, or that the dsh-aoci plugin
// recorded, in any DSH home, and that exist and are not attached.
func (m *Manager) Importable() []Candidate {
	projects, _ := m.store.Projects.Read()
	found := []Candidate{}
	offer := func(root, source, file string) {
		_, attached := projects.ByRoot(root)
		if !attached && !slices.ContainsFunc(found, func(c Candidate) bool { return paths.Same(c.Root, root) }) {
			found = append(found, Candidate{Root: root, Name: filepath.Base(root), Source: source, File: file})
		}
	}
	pic := m.look()
	for _, s := range pic.Stacks(pic.Homes) {
		for _, r := range s.Rows {
			if root := pic.ForeignRepository(r); paths.IsDir(root) {
				offer(root, "row", r.Layer.Path)
			}
		}
	}
	for _, home := range pic.Homes {
		for _, folder := range home.PluginProjects() {
			offer(paths.Resolve(folder.Path), "dsh-aoci", folder.NotedIn)
		}
	}
	return found
}
