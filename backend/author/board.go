package author

import (
	"context"
	"log/slog"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

// Progress is how far a running job has got.
type Progress struct {
	RunID     string    `json:"run_id"`
	StartedAt time.Time `json:"started_at"`
	// Done of Total entries have been written by the model for this job.
	Done   int   `json:"done"`
	Total  int   `json:"total"`
	Tokens int64 `json:"tokens"`
	// Stopping is true from a cancel until the write in flight has finished.
	Stopping bool `json:"stopping"`
}

// board is where jobs post their progress for our other processes, by slug. A job is alive while
// it holds its repository's reservation.
type board struct {
	Jobs map[string]posting `json:"jobs"`
}

type posting struct {
	Progress
	Root string `json:"root"`
	// Run is the job's record so far. It goes into the history if the job is killed.
	Run store.Run `json:"run"`
}

func (r *Runner) board() *store.Doc[board] {
	return store.NewDoc(r.Store, store.JobsFile, func() board { return board{Jobs: map[string]posting{}} })
}

// Running returns the jobs that are running in any of our processes, by slug.
// It moves any job that was killed to the history.
func (r *Runner) Running() map[string]Progress {
	running := map[string]Progress{}
	posted, _ := r.board().Read()
	for slug, job := range posted.Jobs {
		if r.Gate.Reserved(job.Root) {
			running[slug] = job.Progress
		} else if err := r.recordKilled(slug, job); err != nil {
			slog.Warn("could not record a job that was killed", "project", slug, "error", err)
		}
	}
	return running
}

func (r *Runner) recordKilled(slug string, job posting) error {
	// Of several processes that notice, the one that takes the posting down records it.
	tookItDown := false
	err := r.board().Update(func(b *board) {
		if now, posted := b.Jobs[slug]; posted && now.RunID == job.RunID {
			job, tookItDown = now, true
			delete(b.Jobs, slug)
		}
	})
	if err != nil || !tookItDown || job.Run.ID == "" {
		return err
	}
	job.Run.Problem = fault.New("job_interrupted")
	return r.Store.AppendRunOnce(job.Run)
}

// Stop asks a project's job, in whichever process, to stop. It returns at once, and does nothing
// if no job is running.
func (r *Runner) Stop(slug string) error {
	return r.board().Update(func(b *board) {
		if job, posted := b.Jobs[slug]; posted {
			job.Stopping = true
			b.Jobs[slug] = job
		}
	})
}

// post shows the job's progress to the caller and to our other processes.
func (j *job) post(ctx context.Context) {
	j.postMu.Lock()
	defer j.postMu.Unlock()
	now, run := j.tally.progress(), j.tally.record()
	if now == j.posted.Progress && run.Written == j.posted.Run.Written {
		return
	}
	j.posted = posting{Progress: now, Root: j.project.Root, Run: run}
	err := j.board().Update(func(b *board) {
		latest := j.posted
		latest.Stopping = b.Jobs[j.project.Slug].Stopping
		b.Jobs[j.project.Slug] = latest
	})
	if err != nil {
		slog.Warn("could not post a job's progress", "project", j.project.Slug, "error", err)
	}
	step := i18n.M("job.step.writing", "done", now.Done, "total", now.Total)
	progress.Report(ctx, progress.Update{Step: step, Done: int64(now.Done), Total: int64(now.Total)})
}

func (j *job) takeDownPosting() {
	err := j.board().Update(func(b *board) { delete(b.Jobs, j.project.Slug) })
	if err != nil {
		slog.Warn("could not take down a job's progress", "project", j.project.Slug, "error", err)
	}
}
