package job

import (
	"context"
	"sync"

	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Runner plans and runs jobs. Any number may work on one data folder at once.
type Runner struct {
	Store *store.Store
	DSH   *dsh.Manager
	Check func(context.Context, store.Project, store.Trigger) (state.Status, error)
	// LinesEach is the mean length of the files that wait for an entry.
	LinesEach func(context.Context, store.Project, state.Status) (int, error)
}

// Plan is what a person sees before agreeing to a job.
type Plan struct {
	// Status is fresh from a check. When it is "aligned" there is nothing to do.
	Status state.Status `json:"status"`
	Cost   Cost         `json:"cost"`
	// Account is absent when Problem says why it cannot be told.
	Account *Account `json:"account,omitempty"`
	// Problem, if present, makes copying the prompt the main button.
	Problem *fault.Error `json:"problem,omitempty"`
	// CanStart is false when a job could not even begin.
	CanStart bool   `json:"can_start"`
	Prompt   string `json:"prompt"`
	// Consent is passed back unchanged to start the job.
	Consent Consent `json:"consent"`
}

// Consent is what the person agreed to. A job keeps to that model and near that cost.
type Consent struct {
	Cost   Cost   `json:"cost"`
	Choice Choice `json:"choice"`
}

// Plan checks the project and asks DSH for its account. It spends nothing.
func (r *Runner) Plan(ctx context.Context, p store.Project) (plan Plan, err error) {
	if _, running := Running(r.Store)[p.Slug]; running {
		return plan, fault.New("job_running", "project", p.Name)
	}
	var noAccount error
	var asking sync.WaitGroup
	askingCtx, stopAsking := context.WithCancel(ctx)
	defer asking.Wait()
	defer stopAsking()
	var account *Account
	asking.Go(func() { account, noAccount = r.account(askingCtx) })

	if plan.Status, err = r.Check(ctx, p, store.TriggerAgent); err != nil {
		return plan, err
	}
	plan.Prompt = Prompt(r.Store.Lang(), p, plan.Status)
	if plan.Status.State == state.Aligned {
		return plan, nil
	}
	if plan.Problem = fault.From(obstacle(ctx, p, plan.Status)); plan.Problem != nil {
		return plan, ctx.Err()
	}
	if plan.Cost, err = r.cost(ctx, p, plan.Status); err != nil {
		return plan, err
	}
	progress.Step(ctx, "job.step.asking_dsh")
	asking.Wait()
	plan.Account, plan.Problem = account, fault.From(noAccount)
	plan.CanStart, plan.Consent.Cost = fault.Code(noAccount) != "job_no_dsh", plan.Cost
	if account != nil {
		plan.Consent.Choice = account.Choice
	}
	return plan, ctx.Err()
}

// obstacle says why a model should not be set to work on the project now.
func obstacle(ctx context.Context, p store.Project, status state.Status) error {
	switch {
	case p.Paused:
		return fault.New("job_paused", "project", p.Name)
	case status.Problem != nil:
		return status.Problem
	case status.State != state.Drifted && status.Next != state.ActionBuildIndex:
		return fault.New("job_not_ready", "project", p.Name)
	}
	merging, err := git.Repo{Root: p.Root}.Merging(ctx)
	if merging {
		return fault.New("job_merging", "project", p.Name)
	}
	return err
}

// workLeft counts the entries to write or remove.
func workLeft(status state.Status) int {
	drift := status.Drift
	if status.State != state.NeedsIndex {
		return drift.Total()
	}
	// The entries of deleted files are among Entries, and added files are among Files.
	unwritten := status.Files - (status.Entries - drift.RemovedTotal)
	return max(unwritten, drift.AddedTotal) + drift.ChangedTotal + drift.RemovedTotal
}

func (r *Runner) cost(ctx context.Context, p store.Project, status state.Status) (Cost, error) {
	each, err := r.LinesEach(ctx, p, status)
	entries := workLeft(status)
	return Estimate(entries, (entries-status.Drift.RemovedTotal)*each).readingIndex(status.Entries), err
}
