package engine

import (
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

// Worktrees lists each project's worktrees by its slug. It looks at every project's folder, which
// may be on a drive that is away, so it is no part of the snapshot.
func (e *Engine) Worktrees() (map[string][]worktree.Worktree, error) {
	projects, err := e.Store.Projects.Read()
	bySlug := map[string][]worktree.Worktree{}
	for _, p := range projects.Items {
		if found := worktree.Of(projects, p); len(found) > 0 {
			bySlug[p.Slug] = found
		}
	}
	return bySlug, err
}

// WorktreesOf lists one project's worktrees.
func (e *Engine) WorktreesOf(p store.Project) ([]worktree.Worktree, error) {
	projects, err := e.Store.Projects.Read()
	p.Root = p.AttachedRoot()
	return worktree.Of(projects, p), err
}

// OpenWorktree shows the folder of one of a project's worktrees, and no other.
func (e *Engine) OpenWorktree(p store.Project, root string, open func(string) error) error {
	known, err := e.WorktreesOf(p)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(known, func(w worktree.Worktree) bool { return w.Root == root }) {
		return fault.New("worktree_gone", "path", root)
	}
	return open(root)
}

// ProjectOrWorktree is Store.Project for the use cases that work in a worktree too. Those that
// change a project or its state must not use it.
func (e *Engine) ProjectOrWorktree(slugOrPath string) (store.Project, error) {
	p, unknown := e.Store.Project(slugOrPath)
	if unknown == nil || !paths.Exists(slugOrPath) {
		return p, unknown
	}
	projects, err := e.Store.Projects.Read()
	if err != nil {
		return store.Project{}, err
	}
	if p, found := worktree.Containing(projects, slugOrPath); found {
		return p, nil
	}
	return store.Project{}, unknown
}
