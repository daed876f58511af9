package author

import (
	"context"
	"log/slog"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/progress"
)

const (
	postEvery = 250 * time.Millisecond
	// Asking for the branch starts Git, so it is done less often. It is also asked before each write.
	branchEvery = 2 * time.Second
)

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

// isAskedToStop is also true once the project has been paused.
func (j *job) isAskedToStop() bool {
	posted, _ := j.board().Read()
	projects, _ := j.Store.Projects.Read()
	now, _ := projects.BySlug(j.project.Slug)
	return posted.Jobs[j.project.Slug].Stopping || now.Paused
}

// refuseOtherBranch keeps one branch's entries out of another's index.
func (j *job) refuseOtherBranch(ctx context.Context) error {
	branch, err := git.Repo{Root: j.project.Root}.Branch(ctx)
	if err == nil && branch != j.branch {
		return fault.New("job_branch_changed")
	}
	return nil
}

// mayWrite is asked just before each write, because the watch may not have looked yet.
func (j *job) mayWrite(ctx context.Context) error {
	if ctx.Err() != nil || j.isAskedToStop() {
		return fault.New(fault.JobStopped)
	}
	if err := j.refuseOtherBranch(ctx); err != nil {
		return err
	}
	// After a "discard all", even a refused write would leave a log of aoci's in the folder.
	if !index.At(j.project.Root).Has(aoci.RootFile) {
		return fault.New("index_absent")
	}
	return refuseMerging(ctx, j.project)
}

// post shows the job's progress to the caller and to our other processes.
func (j *job) post(ctx context.Context) {
	j.postMu.Lock()
	defer j.postMu.Unlock()
	run, now := j.tally.now()
	if now == j.posted.Progress && run.Written == j.posted.Run.Written {
		return
	}
	j.posted = posting{Progress: now, Root: j.project.Root, Run: run}
	err := j.board().Update(func(b *board) error {
		latest := j.posted
		latest.Stopping = b.Jobs[j.project.Slug].Stopping
		b.Jobs[j.project.Slug] = latest
		return nil
	})
	if err != nil {
		slog.Warn("could not post a job's progress", "project", j.project.Slug, "error", err)
	}
	step := i18n.M("job.step.writing", "done", now.Done, "total", now.Total)
	progress.Report(ctx, progress.Update{Step: step, Done: int64(now.Done), Total: int64(now.Total)})
}

func (j *job) takeDownPosting() {
	err := j.board().Update(func(b *board) error {
		delete(b.Jobs, j.project.Slug)
		return nil
	})
	if err != nil {
		slog.Warn("could not take down a job's progress", "project", j.project.Slug, "error", err)
	}
}
