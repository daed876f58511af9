package engine

import (
	"context"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/progress"
	"aocitray/backend/release"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/update"
)

// Switched is the outcome of a change of aoci.
type Switched struct {
	Aoci release.Installed `json:"aoci"`
	// Changed is false when that very program was in place already.
	Changed bool `json:"changed"`
	// Previous is the version that a rollback would bring back, or "".
	Previous string `json:"previous"`
	// Worsened names the projects that need attention now and did not before: a reason to offer a rollback.
	Worsened []string `json:"worsened"`
	// Problems are what could not be done afterwards. The switch itself stands.
	Problems []*fault.Error `json:"problems"`
}

// Install installs, upgrades or repairs aoci, or adopts a copy.
func (e *Engine) Install(ctx context.Context, options release.Options) (Switched, error) {
	return e.switchAoci(ctx, func(ctx context.Context) (release.Installed, error) { return e.Release.Install(ctx, options) })
}

// Rollback goes back to the previous aoci.
func (e *Engine) Rollback(ctx context.Context) (Switched, error) {
	return e.switchAoci(ctx, e.Release.Rollback)
}

// switchAoci changes the program, points DSH's rows at it, and asks it about every project.
func (e *Engine) switchAoci(ctx context.Context, change func(context.Context) (release.Installed, error)) (Switched, error) {
	old, _ := e.Release.Program(ctx)
	before, _ := e.Status()
	installed, err := change(ctx)
	if err != nil {
		return Switched{}, err
	}
	result := Switched{Aoci: installed, Changed: installed.Program != old, Previous: e.Release.Status().Previous, Worsened: []string{}}
	report, err := e.DSH.Sync(context.WithoutCancel(ctx))
	result.Problems = append([]*fault.Error{}, report.Problems...)
	if err != nil {
		result.Problems = append(result.Problems, fault.From(err))
	}
	if !result.Changed {
		return result, nil
	}
	for _, p := range before.Projects {
		if p.Paused {
			continue
		}
		progress.Step(ctx, "progress.aoci_recheck", "name", p.Name)
		now, err := e.Checks.Check(ctx, p.Project, store.TriggerPerson)
		switch {
		case ctx.Err() != nil:
			return result, nil
		case err != nil:
			result.Problems = append(result.Problems, fault.From(err))
		case worsenedByAoci(p.State, now.State):
			result.Worsened = append(result.Worsened, p.Slug)
		}
	}
	return result, nil
}

// worsenedByAoci leaves out drift, which comes from edits whichever aoci finds it.
func worsenedByAoci(before, now state.State) bool {
	return now.NeedsAttention() && now != state.Drifted && now.Outranks(before)
}

// Updater updates our own programs.
func (e *Engine) Updater() *update.Updater { return update.New(e.Store) }

// WatchReleases finishes a switch of aoci that a crash cut short, recommends the pinned version, and makes
// the daily look for releases if it is allowed and due. The resident can call it as often as it likes.
func (e *Engine) WatchReleases(ctx context.Context) {
	logFailure("tidying aoci's folder", e.Release.Tidy(ctx))
	logFailure("recommending the pinned aoci", e.Release.RecommendPinned())
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute) // A server may trickle without ever stalling.
	defer cancel()
	logFailure("looking for aoci releases", e.Release.LookIfDue(ctx, time.Now()))
	logFailure("looking for our own updates", e.Updater().LookIfDue(ctx, time.Now()))
}
