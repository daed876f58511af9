package author

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Options say what kind of job is wanted.
type Options struct {
	// Limit, if above zero, makes the job a trial: it drafts that many entries, to be looked at
	// and used by the next job, and leaves the index as it is.
	Limit int `json:"limit,omitempty"`
	// Rewrite names files and folders. The job then writes their entries again, and no others.
	Rewrite []string `json:"rewrite,omitempty"`
	// Hint tells the model what the person wants of a rewrite.
	Hint string `json:"hint,omitempty"`

	// undoes is the id of the job whose changes are to be taken back.
	undoes string
}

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

// Consent is what the person agreed to. A job keeps to that model and near that cost.
type Consent struct {
	Cost   Cost         `json:"cost"`
	Choice model.Choice `json:"choice"`
	Options

	// unasked and ceiling are set by Unasked alone.
	unasked bool
	ceiling int64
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
	if plan.Problem = fault.From(hindrance(ctx, p, status)); plan.Problem != nil {
		return plan, ctx.Err()
	}
	w, err := r.gather(ctx, p, report, options)
	if err != nil {
		return plan, err
	}
	var noAccount error
	if st := w.standingOf(slices.Concat(w.files, w.tables), ""); len(st.unwritten)+len(st.givenUp) > 0 {
		progress.Step(ctx, "job.step.asking_dsh")
		_, plan.Account, noAccount = starting.wait()
	}
	plan.describe(w, report, options)
	plan.Cost = r.forecast(plan.Cost, cmp.Or(plan.Consent.Choice, r.ExpectedModel()))
	plan.Consent.Cost = plan.Cost
	switch cost := plan.Cost; {
	case cost.Entries > 0:
		plan.Problem = fault.From(noAccount)
	case cost.Reused == 0 && len(plan.Skipped) > 0 && options.isRewrite():
		plan.Problem = notRewritten(plan.Skipped)
	case cost.Reused+cost.Removed == 0 && len(plan.Skipped) > 0:
		plan.Problem = leftOverError(plan.Skipped)
	}
	if options.isRewrite() {
		// These keep their entries, so they need no cure.
		plan.Skipped = []store.Obstacle{}
	}
	plan.CanStart = plan.Problem == nil
	return plan, ctx.Err()
}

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

// hindrance says why the project's index should not be written now.
func hindrance(ctx context.Context, p store.Project, status state.Status) error {
	// Where only a newer aoci can finish the index, the job's part is to name the files.
	unbuilt := status.Next == state.ActionBuildIndex || status.Next == state.ActionRepairAoci
	wantsEntries := unbuilt || status.State == state.Drifted || status.State == state.Aligned
	switch {
	case p.Paused:
		return fault.New("job_paused", "project", p.Name)
	case status.Problem != nil:
		return status.Problem
	case !wantsEntries:
		return fault.New("job_not_ready", "project", p.Name)
	}
	return refuseMerging(ctx, p)
}

func refuseMerging(ctx context.Context, p store.Project) error {
	merging, err := git.Repo{Root: p.Root}.Merging(ctx)
	if merging {
		return fault.New("job_merging", "project", p.Name)
	}
	return err
}

// startingModel is a DSH that starts while other work goes on.
type startingModel struct {
	abandon context.CancelFunc
	started sync.WaitGroup
	model   Model
	account model.Account
	err     error
}

func (r *Runner) startModel(ctx context.Context) *startingModel {
	s := &startingModel{}
	ctx, s.abandon = context.WithCancel(ctx)
	s.started.Go(func() { s.model, s.account, s.err = r.StartModel(ctx) })
	return s
}

func (s *startingModel) wait() (Model, *model.Account, error) {
	s.started.Wait()
	if s.err != nil {
		return nil, nil, s.err
	}
	return s.model, &s.account, nil
}

func (s *startingModel) close() {
	s.abandon()
	if running, _, err := s.wait(); err == nil {
		running.Close()
	}
}
