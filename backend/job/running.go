package job

import (
	"time"

	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// Progress is how far a running job has got.
type Progress struct {
	RunID     string    `json:"run_id"`
	StartedAt time.Time `json:"started_at"`
	// Done of Total entries have been written by this job.
	Done   int   `json:"done"`
	Total  int   `json:"total"`
	Tokens int64 `json:"tokens"`
	// Stopping is true from a cancel until the write in flight has finished.
	Stopping bool `json:"stopping"`
}

// board is where jobs post their progress for our other processes. The lock says who is alive.
type board struct {
	Jobs map[string]Progress `json:"jobs"`
}

func boardOf(s *store.Store) *store.Doc[board] {
	return store.NewDoc(s, "jobs.json", func() board { return board{Jobs: map[string]Progress{}} })
}

func lockPath(s *store.Store, slug string) string { return s.LockPath("job-" + slug) }

// Running returns the jobs that are running in any of our processes, by slug.
func Running(s *store.Store) map[string]Progress {
	running := map[string]Progress{}
	posted, _ := boardOf(s).Read()
	for slug, progress := range posted.Jobs {
		if filelock.Held(lockPath(s, slug)) {
			running[slug] = progress
		}
	}
	return running
}

// Stop asks a project's job, in whichever process, to stop. New writes are refused from now on
// and the one in flight finishes. It returns at once, and does nothing if no job is running.
func Stop(s *store.Store, slug string) error {
	if progress, running := Running(s)[slug]; running {
		return workspaceOf(s, slug, progress.RunID).askToStop()
	}
	return nil
}
