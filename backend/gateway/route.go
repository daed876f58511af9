package gateway

import (
	"path/filepath"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

const maxProjectName = 4096

// Served lists the projects that this gateway answers for, oldest first.
func (g *Gateway) Served() ([]store.Project, error) {
	projects, err := g.known.projects()
	return slices.DeleteFunc(slices.Clone(projects.Items), func(p store.Project) bool { return g.refusal(p) != nil }), err
}

// Resolve finds the project that a slug or an absolute path names. A relative path is refused:
// our working folder is DSH's, not the conversation's. A path in a worktree gives its project,
// with the worktree as the Root.
func (g *Gateway) Resolve(name string) (store.Project, error) {
	project, err := g.find(name)
	if err == nil {
		err = g.refusal(project)
	}
	if err == nil && !paths.IsDir(project.Root) {
		err = fault.New(fault.FolderMissing, "path", project.Root)
	}
	return project, err
}

func (g *Gateway) find(name string) (store.Project, error) {
	if name == "" || len(name) > maxProjectName {
		return store.Project{}, fault.New("gateway_project_needed")
	}
	projects, err := g.known.projects()
	if err != nil {
		return store.Project{}, err
	}
	if project, ok := projects.BySlug(name); ok {
		return project, nil
	}
	if !filepath.IsAbs(name) {
		return store.Project{}, fault.New("gateway_project_relative", "project", name)
	}
	if project, ok := worktree.Containing(projects, name); ok {
		return project, nil
	}
	return store.Project{}, fault.New(fault.GatewayNotAttached, "path", name)
}

func (g *Gateway) refusal(project store.Project) error {
	switch {
	case project.Paused:
		return fault.New("gateway_paused", "project", project.Slug)
	case g.options.Offered != nil && !g.options.Offered(project):
		return fault.New("dsh_other_profile", "project", project.Slug)
	}
	return nil
}
