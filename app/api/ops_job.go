package api

import (
	"context"

	"aocitray/backend/atlas"
	"aocitray/backend/author"
	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/model"
	"aocitray/backend/engine"
	"aocitray/backend/store"
)

// JobPlanRequest asks what a job would take.
type JobPlanRequest struct {
	ProjectRef
	author.Options
}

// JobRequest starts the job that a person has just agreed to.
type JobRequest struct {
	ProjectRef
	// Consent is that of the plan on the screen.
	Consent author.Consent `json:"consent"`
}

// JobRef names one job in a project's history.
type JobRef struct {
	ProjectRef
	Run string `json:"run"`
}

func init() {
	// The confirmation behind "build_index" and "update_index". It takes seconds and spends nothing.
	// Plan with a limit for a trial, or with paths to rewrite.
	// With a problem, a job cannot start: offer the prompt to copy.
	registerForProject("job.plan", func(ctx context.Context, e *engine.Engine, p store.Project, request JobPlanRequest) (author.Plan, error) {
		return e.Jobs.Plan(ctx, p, request.Options)
	})
	// Send it as a task: it answers when the job ends, and fails unless it was a trial, a rewrite, or the
	// index is then aligned. Progress is the project's job in the snapshot, and the ending is in its
	// history and in a desktop notification. To continue after any ending, begin again at job.plan.
	registerForProject("job.run", func(ctx context.Context, e *engine.Engine, p store.Project, request JobRequest) (author.Result, error) {
		return e.RunJob(ctx, p, request.Consent)
	})
	// The Stop button, also for a job that a command started. The job shows "stopping" until it has gone.
	registerForProject("job.stop", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (None, error) {
		return None{}, e.Jobs.Stop(p.Slug)
	})
	// The entries that a job wrote and removed, old beside new. None are left after 90 days.
	registerForProject("job.entries", func(_ context.Context, e *engine.Engine, p store.Project, request JobRef) (atlas.PlainChanges, error) {
		changes, err := e.Jobs.Changes(p, request.Run)
		return atlas.Explain(p.Root, changes), err
	})
	// Takes a rewrite back. It is a job too, but a free one: it needs no plan and no DSH.
	registerForProject("job.undo", func(ctx context.Context, e *engine.Engine, p store.Project, request JobRef) (author.Result, error) {
		return e.Jobs.Undo(ctx, p, request.Run)
	})
	// Call it after copying a prompt.
	register("dsh.open", func(context.Context, *engine.Engine, None) (None, error) {
		return None{}, model.OpenDSH()
	})
	// For Settings: a line for each part, with its label and why. Offer the setting
	// dsh.bridge_untested when a part is switchable.
	register("dsh.bridge", func(_ context.Context, e *engine.Engine, _ None) (bridge.Report, error) {
		return e.DSH.Bridge(), nil
	})
}
