package store

import (
	"path/filepath"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
)

// Projects is the list of attached projects.
type Projects struct {
	Items []Project `json:"projects"`
}

// BySlug finds a project by its slug.
func (p Projects) BySlug(slug string) (Project, bool) {
	return p.first(func(project Project) bool { return project.Slug == slug })
}

// ByRoot finds a project by its top folder. A project may be stored under another name for that
// folder: it was attached through a junction or a mapped drive, or was moved and left a link behind.
func (p Projects) ByRoot(root string) (Project, bool) {
	if project, ok := p.storedAs(root); ok {
		return project, true
	}
	return p.first(func(project Project) bool { return paths.LeadsTo(project.Root, root) })
}

// storedAs is ByRoot without a look at any disk.
func (p Projects) storedAs(root string) (Project, bool) {
	return p.first(func(project Project) bool { return paths.Same(project.Root, root) })
}

// Containing finds the project that a path lies in. A repository or worktree nested in a
// project is not that project.
func (p Projects) Containing(path string) (Project, bool) {
	for dir := paths.Resolve(path); ; dir = filepath.Dir(dir) {
		if project, ok := p.storedAs(dir); ok {
			return project, true
		}
		if paths.Exists(filepath.Join(dir, ".git")) {
			return p.ByRoot(dir)
		}
		if dir == filepath.Dir(dir) {
			return Project{}, false
		}
	}
}

func (p Projects) first(matches func(Project) bool) (Project, bool) {
	if i := slices.IndexFunc(p.Items, matches); i >= 0 {
		return p.Items[i], true
	}
	return Project{}, false
}

// Project finds a project by slug, or by any path inside it.
func (s *Store) Project(slugOrPath string) (Project, error) {
	projects, err := s.Projects.Read()
	if err != nil {
		return Project{}, err
	}
	if project, ok := projects.BySlug(slugOrPath); ok {
		return project, nil
	}
	// A mistyped slug must not pass for a file in the current folder's project.
	if filepath.IsAbs(slugOrPath) || paths.Exists(slugOrPath) {
		if project, ok := projects.Containing(slugOrPath); ok {
			return project, nil
		}
	}
	return Project{}, fault.New("project_unknown", "project", slugOrPath)
}

// UpdateProject changes one project's record.
func (s *Store) UpdateProject(slug string, change func(*Project)) error {
	found := false
	err := s.Projects.Update(func(projects *Projects) {
		if i := slices.IndexFunc(projects.Items, func(p Project) bool { return p.Slug == slug }); i >= 0 {
			found = true
			change(&projects.Items[i])
		}
	})
	if err == nil && !found {
		return fault.New("project_unknown", "project", slug)
	}
	return err
}
