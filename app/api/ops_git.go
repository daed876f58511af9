package api

import (
	"context"

	"aocitray/backend/engine"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// SaveRequest gives the commit's message. An empty one stands for that of the last save.
type SaveRequest struct {
	ProjectRef
	Message string `json:"message"`
}

// The index in Git: saving it, and ending a conflict.
func init() {
	// Says which of the others to offer while a project is "uncommitted".
	registerForProject("index.in_git", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (repair.GitStanding, error) {
		return e.Repairs.InGit(ctx, p)
	})
	registerForProject("index.save_plan", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (repair.SavePlan, error) {
		return e.Repairs.PlanSave(ctx, p)
	})
	// Waits for the person's hooks and signer, whose latest line is the task's step. It can be cancelled.
	registerForProject("index.save_to_git", func(ctx context.Context, e *engine.Engine, p store.Project, request SaveRequest) (repair.Saved, error) {
		return e.Repairs.SaveToGit(ctx, p, request.Message)
	})
	// "combine_indexes".
	registerForProject("index.combine_plan", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (repair.CombinePlan, error) {
		return e.Repairs.PlanCombine(ctx, p)
	})
	registerForProject("index.combine", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (repair.CombinePlan, error) {
		return e.Repairs.Combine(ctx, p)
	})
	registerForProject("index.undo_combine", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (state.Status, error) {
		return e.Repairs.UndoCombine(ctx, p)
	})
}
