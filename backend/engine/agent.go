package engine

import (
	"context"
	"os"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/project/check"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// CheckAfterUpdate checks a project whose index an agent has just written, unless it is paused by now.
func (e *Engine) CheckAfterUpdate(ctx context.Context, slug string) error {
	p, err := e.Store.Project(slug)
	if err != nil || p.Paused {
		return err
	}
	_, err = e.Checks.Check(ctx, p, store.TriggerAgent)
	return err
}

// CheckUnrecorded is a check that writes to a scratch data folder. It is for an agent that needs
// its verdict where ours is closed to it: by DSH's sandbox, or by a newer AOCI Tray.
func (e *Engine) CheckUnrecorded(ctx context.Context, p store.Project, program func(context.Context) (aoci.Program, error)) (state.Status, error) {
	dir, err := os.MkdirTemp("", "aoci-tray-check-")
	if err != nil {
		return state.Status{}, err
	}
	defer os.RemoveAll(dir)
	scratch := store.Open(dir)
	// The last status tells whether the first build has finished. Without it, the check can still judge.
	states, _ := e.Store.States.Read()
	err = scratch.UpdateStatus(p.Slug, func(status *state.Status) { *status = states.Of(p.Slug) })
	if err != nil {
		return state.Status{}, err
	}
	return check.New(scratch, index.NewGate(scratch, program), e.Databases).Check(ctx, p, store.TriggerAgent)
}
