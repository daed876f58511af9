package author

import (
	"cmp"
	"context"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Plan is what a person sees before agreeing to a job.
type Plan struct {
	// Status is fresh from a check. When Done is true there is nothing to do.
	Status state.Status `json:"status"`
	Done   bool         `json:"done"`
	Cost   Cost         `json:"cost"`
	// Files names every file and table that would be sent.
	Files []string `json:"files"`
	// Skipped can get no entry, and so will keep the index from being complete.
	Skipped []store.Obstacle `json:"skipped"`
	// OverBudget is true when the finished index would be larger than aoci allows.
	OverBudget bool `json:"over_budget"`
	// Drafts shows the first of the entries that are written and wait for a job to submit them.
	Drafts []WaitingEntry `json:"drafts"`
	// Account is absent when nothing would be sent, or when Problem says why it cannot be told.
	Account *model.Account `json:"account,omitempty"`
	// Problem says why a job cannot start.
	Problem  *fault.Error `json:"problem,omitempty"`
	CanStart bool         `json:"can_start"`
	// Prompt has an agent in DSH do the same work.
	Prompt string `json:"prompt"`
	// Consent is passed back unchanged to start the job.
	Consent Consent `json:"consent"`
}

// Plan checks the project, prices its work and asks DSH for its account. It spends nothing.
func (r *Runner) Plan(ctx context.Context, p store.Project, options Options) (Plan, error) {
	plan := Plan{Files: []string{}, Skipped: []store.Obstacle{}, Drafts: []WaitingEntry{}}
	if _, running := r.Running()[p.Slug]; running {
		return plan, fault.New("job_running", "project", p.Name)
	}
	if err := options.check(); err != nil {
		return plan, err
	}
	// DSH takes about as long to start as the check takes.
	starting := r.startModel(ctx)
	defer starting.close()

	status, report, err := r.Examine(ctx, p)
	if err != nil {
		return plan, err
	}
	plan.Status = status
	plan.Prompt = Prompt(r.Store.Lang(), p, status)
	if options.isRewrite() {
		plan.Prompt = rewritePrompt(r.Store.Lang(), p, options)
	} else if r.isComplete(p, status) {
		plan.Done = true
		return plan, nil
	}
	plan.Problem = fault.From(refuseState(ctx, p, status))
	if plan.Problem != nil {
		return plan, ctx.Err()
	}
	w, err := r.gather(ctx, p, report, options)
	if err != nil {
		return plan, err
	}
	var noAccount error
	// What one model was given up on is work for another, so then too the model must be known.
	all := w.triage(w.subjects(), "")
	if len(all.unwritten)+len(all.givenUp) > 0 {
		progress.Step(ctx, "job.step.asking_dsh")
		_, plan.Account, noAccount = starting.wait()
	}
	plan.describe(w, report, options)
	plan.Cost = r.forecast(plan.Cost, cmp.Or(plan.Consent.Choice, r.ExpectedModel()))
	plan.Consent.Cost = plan.Cost
	cost := plan.Cost
	switch {
	case cost.Entries > 0:
		plan.Problem = fault.From(noAccount)
	case cost.Reused == 0 && len(plan.Skipped) > 0 && options.isRewrite():
		plan.Problem = notRewritten(plan.Skipped)
	case cost.Reused+cost.Removed == 0 && len(plan.Skipped) > 0:
		plan.Problem = leftOverError(plan.Skipped)
	}
	if options.isRewrite() {
		// A file that cannot be rewritten keeps its entry, so it does not hold the index back.
		plan.Skipped = []store.Obstacle{}
	}
	plan.CanStart = plan.Problem == nil
	return plan, ctx.Err()
}

// describe fills in all that follows from the work.
func (plan *Plan) describe(w *work, report aoci.Governance, options Options) {
	plan.Consent.Options = options
	if plan.Account != nil {
		plan.Consent.Choice = plan.Account.Choice
	}
	writer := plan.Consent.Choice.Model
	cost, sent := w.price(writer, options.Limit)
	plan.Cost = cost
	for _, s := range sent {
		plan.Files = append(plan.Files, s.path)
	}
	plan.Skipped = w.obstacles(writer)
	plan.Drafts = w.waitingDrafts(w.files)

	finalTokens := report.Budget.WholeIndexTokens
	for _, s := range w.files {
		if s.indexed == "" {
			finalTokens += tokensPerEntry
		}
	}
	plan.OverBudget = report.Budget.MaxTokens > 0 && finalTokens > report.Budget.MaxTokens
}

// isComplete is false for an aligned index that accepted tables have yet to join.
func (r *Runner) isComplete(p store.Project, status state.Status) bool {
	return status.State == state.Aligned && len(r.Databases.WaitingTables(p)) == 0
}
