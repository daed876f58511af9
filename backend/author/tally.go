package author

import (
	"sync"
	"time"

	"aocitray/backend/dsh/model"
	"aocitray/backend/store"
)

// tally is a job's record, which many requests add to at once.
type tally struct {
	mu  sync.Mutex
	run store.Run
	// done holds the paths that have a draft from this job, of the total that it set out to write.
	done  map[string]bool
	total int
}

func (t *tally) change(change func(*store.Run)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.run)
}

// spend adds usage, or with a sign of -1 takes it back.
func (t *tally) spend(usage model.Usage, sign int64) {
	t.change(func(run *store.Run) {
		run.InputTokens += sign * usage.Input
		run.CachedTokens += sign * usage.Cached
		run.OutputTokens += sign * usage.Output
		run.Tokens = run.InputTokens + run.OutputTokens
	})
}

// expect says that the model is about to be asked for these, some of them perhaps again.
func (t *tally) expect(subjects []*subject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range subjects {
		delete(t.done, s.path)
	}
	t.total = max(t.total, len(t.done)+len(subjects))
}

func (t *tally) drafted(path string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done[path] = true
	t.run.Drafted = max(t.run.Drafted, len(t.done))
}

func (t *tally) hasDrafted(path string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.done[path]
}

func (t *tally) now() (store.Run, Progress) {
	t.mu.Lock()
	defer t.mu.Unlock()
	run := t.run
	run.DurationMS = time.Since(run.StartedAt).Milliseconds()
	return run, Progress{RunID: run.ID, StartedAt: run.StartedAt, Done: len(t.done), Total: t.total, Tokens: run.Tokens}
}
