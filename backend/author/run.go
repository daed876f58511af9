package author

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/source"
	"aocitray/backend/spend"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	// Files that are edited during a job call for another pass. A person who keeps typing must not keep it going.
	mostPasses = 3
	// How long the closing check may hold up a caller who has already left.
	partingCheck = 20 * time.Second

	postEvery = 250 * time.Millisecond
	// Asking for the branch starts Git, so it is done less often. It is also asked before each write.
	branchEvery = 2 * time.Second
)

// Result is the record of a job.
type Result struct {
	store.Run
	// Drafts shows what a trial wrote.
	Drafts []WaitingEntry `json:"drafts,omitempty"`
}

// job is one confirmed piece of work.
type job struct {
	*Runner
	project store.Project
	consent Consent
	// branch and private are the branch and the private paths at the job's start.
	branch  string
	private []string

	// starting is nil for a job that has no entry to write.
	starting *startingModel
	pace     pace
	tally    *tally

	// submitted holds, by path, the content whose entry aoci has taken from this job.
	submitted map[string]string
	givenUp   map[string]store.Obstacle

	postMu sync.Mutex
	posted posting
}

// Run writes the index until aoci calls it aligned, and returns the record of that. Any other
// ending is an error, which the record holds too once work has begun. When ctx ends the job stops
// as it does for Stop.
func (r *Runner) Run(ctx context.Context, p store.Project, consent Consent) (Result, error) {
	r.Running() // A killed job goes into the history before this one takes its place.
	release, err := r.Gate.Reserve(ctx, p.Root)
	if fault.Code(err) == fault.ProjectBusy {
		return Result{}, fault.New("job_running", "project", p.Name)
	}
	if err != nil {
		return Result{}, err
	}
	defer release()

	j, err := r.newJob(ctx, p, consent)
	if err != nil {
		return Result{}, err
	}
	j.post(ctx)
	defer j.takeDownPosting()

	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { j.watch(ctx, stop) })
	defer watching.Wait()
	defer stop(nil)
	if consent.Cost.Entries > 0 {
		j.starting = r.startModel(ctx)
		closeModel := sync.OnceFunc(j.starting.close)
		defer closeModel()
		// The requests in flight must end with the job, and not run on through its last check.
		context.AfterFunc(ctx, closeModel)
	}
	return j.run(ctx)
}

func (r *Runner) newJob(ctx context.Context, p store.Project, consent Consent) (*job, error) {
	settings, err := r.Store.Settings.Read()
	if err != nil {
		return nil, err
	}
	branch, err := git.Repo{Root: p.Root}.Branch(ctx)
	if err != nil {
		return nil, err
	}
	// A list that cannot be read lets no file be read, and the job fails there.
	private, _ := source.Private(ctx, p.Root)
	run := store.NewRun(p.Slug, store.RunJob, consent.trigger())
	run.Model, run.ReasoningEffort = consent.Choice.Model, consent.Choice.ReasoningEffort
	run.Rewrite, run.Undoes = len(consent.Rewrite) > 0, consent.undoes
	return &job{
		Runner: r, project: p, consent: consent, branch: branch, private: private,
		pace:      newPace(settings.Jobs.RequestsAtOnce),
		tally:     &tally{run: run, done: map[string]bool{}, total: consent.Cost.Entries},
		submitted: map[string]string{},
		givenUp:   map[string]store.Obstacle{},
	}, nil
}

// watch posts the job's progress, and calls stop when it must end. It returns when ctx ends.
func (j *job) watch(ctx context.Context, stop context.CancelCauseFunc) {
	posts, branches := time.NewTicker(postEvery), time.NewTicker(branchEvery)
	defer posts.Stop()
	defer branches.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-posts.C:
			j.post(ctx)
			if j.isAskedToStop() {
				stop(fault.New(fault.JobStopped))
			}
		case <-branches.C:
			if err := j.refuseOtherBranch(ctx); err != nil {
				stop(err)
			}
		}
	}
}

func (j *job) run(ctx context.Context) (Result, error) {
	w, err := j.begin(ctx)
	if err != nil {
		return Result{}, cmp.Or(whyStopped(ctx), err)
	}
	if w == nil {
		return Result{Run: j.tally.record()}, nil
	}
	var result Result
	switch {
	case j.consent.Limit > 0:
		result.Drafts, err = j.trial(ctx, w)
	case j.consent.isRewrite():
		err = j.rewrite(ctx, w)
	default:
		err = j.untilAligned(ctx, w)
	}
	if err != nil {
		err = cmp.Or(whyStopped(ctx), err)
	}
	result.Run = j.tally.record()
	result.Problem = fault.From(err)
	err = errors.Join(err, j.Store.AppendRun(result.Run))
	result.Run = spend.Ledger{Store: j.Store}.Priced(result.Run)[0]
	return result, err
}

// whyStopped is nil while the job may go on.
func whyStopped(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	if reason, isOurs := errors.AsType[*fault.Error](context.Cause(ctx)); isOurs {
		return reason
	}
	return fault.New(fault.JobStopped)
}

// begin checks the project, which also backs its index up. It fails if the work has outgrown the
// consent. The work is nil when there is none.
func (j *job) begin(ctx context.Context) (*work, error) {
	if err := j.consent.check(); err != nil {
		return nil, err
	}
	status, report, err := j.examine(ctx)
	if err != nil {
		return nil, err
	}
	if !j.consent.isRewrite() && j.isComplete(j.project, status) {
		return nil, nil
	}
	if err := j.mayGoOn(ctx, status); err != nil {
		return nil, err
	}
	w, err := j.gather(ctx, j.project, report, j.consent.Options)
	if err != nil {
		return nil, err
	}
	cost, _ := w.price(j.consent.Choice.Model, j.consent.Limit)
	agreed := j.consent.Cost
	switch {
	case cost.Entries > 0 && (agreed.Entries <= 0 || agreed.Tokens <= 0):
		return nil, fault.New("job_unconfirmed")
	case cost.Tokens > agreed.allowance():
		return nil, fault.New("job_grew")
	}
	j.tally.change(func(run *store.Run) { run.Reckoned = cost.reckoning() })
	return w, nil
}

// examine checks the project and notes the verdict in the job's record.
func (j *job) examine(ctx context.Context) (state.Status, aoci.Governance, error) {
	status, report, err := j.Examine(ctx, j.project)
	if err == nil {
		j.tally.change(func(run *store.Run) {
			run.State, run.IndexHash = status.State, status.IndexHash
			run.Entries, run.Files = status.Entries, status.Files
		})
	}
	return status, report, err
}

// agreedModel returns the running model, provided that it is the one that the person was shown.
func (j *job) agreedModel() (Model, error) {
	if j.starting == nil {
		return nil, fault.New("job_over_estimate")
	}
	running, account, err := j.starting.wait()
	if err == nil && account.Choice != j.consent.Choice && j.consent.Choice != (model.Choice{}) {
		return nil, fault.New("job_model_changed", "model", account.Choice.Model)
	}
	return running, err
}

// trial drafts a few entries and leaves the index as it is.
func (j *job) trial(ctx context.Context, w *work) ([]WaitingEntry, error) {
	_, chosen := w.price(j.consent.Choice.Model, j.consent.Limit)
	err := j.draft(ctx, w, opening(w.rules), chosen)
	return w.waitingDrafts(chosen), err
}

func (j *job) untilAligned(ctx context.Context, w *work) error {
	for passes := 1; ; passes++ {
		failure := j.pass(ctx, w)
		status, report, err := j.examineAfterPass(ctx)
		if err := cmp.Or(err, j.refuseOtherBranch(context.WithoutCancel(ctx))); err != nil {
			return err
		}
		if j.isComplete(j.project, status) {
			return nil
		}
		// An index that was thrown away meanwhile is the cause of whatever else went wrong.
		if err := cmp.Or(j.mayGoOn(ctx, status), failure); err != nil {
			return err
		}
		w, err = j.gather(ctx, j.project, report, j.consent.Options)
		if err != nil {
			return err
		}
		if passes == mostPasses || !j.hasMoreToDo(w) {
			return j.unfinished(w)
		}
	}
}

// examineAfterPass also checks for a caller who has left, so that the project shows what was written.
func (j *job) examineAfterPass(ctx context.Context) (state.Status, aoci.Governance, error) {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), partingCheck)
		defer cancel()
	}
	return j.examine(ctx)
}

// unfinished says why a job that has done all it can has not reached "aligned".
func (j *job) unfinished(w *work) error {
	obstacles := j.leftOver(w)
	if len(obstacles) > 0 {
		j.tally.change(func(run *store.Run) { run.Refused = obstacles })
		return leftOverError(obstacles)
	}
	if len(w.files)+len(w.gone) > 0 {
		return fault.New("job_outrun")
	}
	return fault.New("job_not_ready", "project", j.project.Name)
}
