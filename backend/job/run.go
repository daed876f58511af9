package job

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	// Looking at the lock takes it for an instant, so one failed try proves nothing.
	lockPatience = 500 * time.Millisecond
	// How long the closing check may hold up a caller who has already left.
	partingCheck = 20 * time.Second
)

// job is one confirmed piece of work, of as many conversations as it takes.
type job struct {
	*Runner
	project  store.Project
	consent  Consent
	launcher string
	work     workspace
	// run adds up the conversations that have ended.
	run    store.Run
	total  int
	posted Progress
	// elapsed counts the ticks of all its conversations.
	elapsed time.Duration
}

// Run has the model write the index until aoci calls it aligned, and returns the record of that.
// Any other ending is an error, which the record holds too once DSH has been started. When ctx
// ends the job stops as it does for Stop.
func (r *Runner) Run(ctx context.Context, p store.Project, consent Consent) (store.Run, error) {
	if consent.Cost.Tokens <= 0 {
		return store.Run{}, fault.New("job_unconfirmed")
	}
	launcher, err := findLauncher()
	if err != nil {
		return store.Run{}, err
	}
	run := store.NewRun(p.Slug, store.RunJob, store.TriggerPerson)
	j := &job{Runner: r, project: p, consent: consent, launcher: launcher, work: workspaceOf(r.Store, p.Slug, run.ID), run: run}
	release, err := j.claim(ctx)
	if err != nil {
		return store.Run{}, err
	}
	defer release()

	status, err := j.begin(ctx)
	if j.run.State = status.State; err != nil || status.State == state.Aligned {
		return j.run, err
	}
	status, err = j.untilAligned(ctx, status)
	j.run.DurationMS, j.run.Problem = time.Since(j.run.StartedAt).Milliseconds(), fault.From(err)
	j.run.State, j.run.Entries, j.run.Files, j.run.IndexHash = status.State, status.Entries, status.Files, status.IndexHash
	return j.run, errors.Join(err, j.record())
}

// record keeps the run, and a notice of a failure: the window may have been closed for hours.
func (j *job) record() error {
	err := j.Store.AppendRun(j.run)
	if problem := j.run.Problem; problem != nil && problem.Code != "job_stopped" {
		lang := j.Store.Lang()
		why := lang.Text(problem.Cause()) + " " + lang.Text(problem.Next())
		err = errors.Join(err, j.Store.Tell(i18n.M("notice.job_failed", "project", j.project.Name, "why", why)))
	}
	return err
}

// claim makes this the project's one job, in all our processes.
func (j *job) claim(ctx context.Context) (release func(), err error) {
	brief, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, err := filelock.Lock(brief, lockPath(j.Store, j.project.Slug))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New("job_running", "project", j.project.Name)
	}
	if err != nil {
		return nil, err
	}
	j.total = j.consent.Cost.Entries
	j.post(ctx, usage{})
	// What a crashed owner left may still be writing.
	left, _ := os.ReadDir(filepath.Dir(string(j.work)))
	for _, entry := range left {
		if entry.Name() != j.run.ID {
			workspaceOf(j.Store, j.project.Slug, entry.Name()).clear()
		}
	}
	return func() {
		j.work.clear()
		j.updateBoard(func(b *board) { delete(b.Jobs, j.project.Slug) })
		unlock()
	}, nil
}

// begin checks the project, which also backs its index up, and holds the work against the consent.
func (j *job) begin(ctx context.Context) (state.Status, error) {
	status, err := j.Check(ctx, j.project, store.TriggerAgent)
	if err != nil || status.State == state.Aligned {
		return status, err
	}
	if err := obstacle(ctx, j.project, status); err != nil {
		return status, err
	}
	cost, err := j.cost(ctx, j.project, status)
	if j.total = cost.Entries; cost.Tokens > j.consent.Cost.allowance().Tokens {
		return status, fault.New("job_grew")
	}
	return status, err
}

func (j *job) untilAligned(ctx context.Context, status state.Status) (state.Status, error) {
	for {
		before := status
		used, complaint := j.converse(ctx, status)
		j.run.Written += used.Written
		j.run.Removed += used.Removed
		j.run.Tokens += used.Tokens
		j.run.Conversation = cmp.Or(used.Conversation, j.run.Conversation)

		var err error
		if status, err = j.checkAfter(ctx); err != nil {
			return before, cmp.Or(j.stopped(ctx), err)
		}
		if status.State == state.Aligned {
			return status, nil
		}
		advanced := used.Written+used.Removed > 0 || workLeft(status) < workLeft(before)
		if err := j.reasonToEnd(ctx, status, complaint, advanced); err != nil {
			return status, err
		}
		j.total = j.run.Written + j.run.Removed + workLeft(status)
	}
}

func (j *job) checkAfter(ctx context.Context) (state.Status, error) {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), partingCheck)
		defer cancel()
	}
	return j.Check(ctx, j.project, store.TriggerAgent)
}

// stopped is an error once the job has been asked to stop, in any way.
func (j *job) stopped(ctx context.Context) error {
	if ctx.Err() != nil || paths.Exists(j.work.stopFile()) || j.paused() {
		return fault.New("job_stopped")
	}
	return nil
}

// paused is read afresh. The gateway refuses a paused project, and the model would go on reading
// its source for nothing.
func (j *job) paused() bool {
	projects, _ := j.Store.Projects.Read()
	now, _ := projects.BySlug(j.project.Slug)
	return now.Paused
}

// reasonToEnd is nil when another conversation is worth starting.
func (j *job) reasonToEnd(ctx context.Context, status state.Status, complaint error, advanced bool) error {
	switch stopped := j.stopped(ctx); {
	case complaint != nil && fault.Code(complaint) != "job_dsh_failed":
		return complaint
	case stopped != nil:
		return stopped
	case j.run.Tokens >= j.consent.Cost.allowance().Tokens:
		return fault.New("job_over_estimate")
	case complaint != nil && !advanced:
		// After good work it is passed over: a new conversation cures one that overflowed.
		return complaint
	}
	if err := obstacle(ctx, j.project, status); err != nil {
		return err
	}
	if !advanced {
		return fault.New("job_no_progress")
	}
	return nil
}

// post shows the job's progress, with the running conversation's share, to the caller and to our other processes.
func (j *job) post(ctx context.Context, running usage) {
	done := j.run.Written + j.run.Removed + running.Written + running.Removed
	now := Progress{
		RunID: j.run.ID, StartedAt: j.run.StartedAt, Done: done, Total: max(j.total, done),
		Tokens: j.run.Tokens + running.Tokens, Stopping: paths.Exists(j.work.stopFile()),
	}
	if now == j.posted {
		return
	}
	j.posted = now
	j.updateBoard(func(b *board) { b.Jobs[j.project.Slug] = now })
	step := i18n.M("job.step.writing", "done", now.Done, "total", now.Total)
	if now.Stopping {
		step = i18n.M("job.step.stopping")
	}
	progress.Report(ctx, progress.Update{Step: step, Done: int64(now.Done), Total: int64(now.Total)})
}

func (j *job) updateBoard(change func(*board)) {
	err := boardOf(j.Store).Update(func(b *board) error {
		change(b)
		return nil
	})
	if err != nil {
		slog.Warn("could not post a job's progress", "project", j.project.Slug, "error", err)
	}
}
