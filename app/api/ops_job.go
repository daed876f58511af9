package api

import (
	"context"

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/engine"
	"aocitray/backend/job"
	"aocitray/backend/store"
)

// JobRequest starts the job that a person has just agreed to.
type JobRequest struct {
	ProjectRef
	// Consent is that of the plan on the screen.
	Consent job.Consent `json:"consent"`
}

func init() {
	// The confirmation behind "build_index" and "update_index". It takes seconds and spends nothing.
	// Show status.drift (or the count, for a first build), "job.plan.cost", "job.plan.account" and
	// "job.plan.privacy". The main button starts the job; with a problem, show it, make "copy the
	// prompt and open DSH" the main button, and offer to start only if can_start.
	registerForProject("job.plan", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (job.Plan, error) {
		return e.Jobs().Plan(ctx, p)
	})
	// Send it as a task: it answers when the job ends, perhaps hours later, and fails unless the
	// index is then aligned. Progress is the project's job in the snapshot, and the ending is in its
	// history and in a desktop notification. To continue after any ending, begin again at job.plan.
	registerForProject("job.run", func(ctx context.Context, e *engine.Engine, p store.Project, request JobRequest) (store.Run, error) {
		return e.RunJob(ctx, p, request.Consent)
	})
	// The Stop button, also for a job that a command started. The job shows "stopping" until it has gone.
	registerForProject("job.stop", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (None, error) {
		return None{}, job.Stop(e.Store, p.Slug)
	})
	// Call it after copying a prompt.
	register("dsh.open", func(context.Context, *engine.Engine, None) (None, error) {
		return None{}, job.OpenDSH()
	})
	// For Settings: a line for each part, with its label and why. Offer the setting
	// dsh.bridge_untested when a part is switchable.
	register("dsh.bridge", func(_ context.Context, e *engine.Engine, _ None) (bridge.Report, error) {
		return bridge.Status(e.Store), nil
	})
}
