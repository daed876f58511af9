package api

import (
	"context"

	"aocitray/backend/agents"
	"aocitray/backend/desktop"
	"aocitray/backend/engine"
	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

// WorktreeRequest names one of a project's worktrees.
type WorktreeRequest struct {
	ProjectRef
	Root string `json:"root"`
}

// AllWorktrees holds the worktrees of the projects that have any.
type AllWorktrees struct {
	BySlug map[string][]worktree.Worktree `json:"by_slug"`
}

func init() {
	register("agents.snippets", func(_ context.Context, e *engine.Engine, _ None) ([]agents.Snippet, error) {
		return e.Snippets()
	})
	// Git tells us of no new worktree, so ask again now and then.
	register("worktrees.all", func(_ context.Context, e *engine.Engine, _ None) (AllWorktrees, error) {
		bySlug, err := e.Worktrees()
		return AllWorktrees{bySlug}, err
	})
	registerForProject("worktrees.of", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) ([]worktree.Worktree, error) {
		return e.WorktreesOf(p)
	})
	registerForProject("worktrees.open", func(_ context.Context, e *engine.Engine, p store.Project, request WorktreeRequest) (None, error) {
		return None{}, e.OpenWorktree(p, request.Root, desktop.Open)
	})
}
