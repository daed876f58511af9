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

// correct counts usage in place of what was counted for it before, if anything was.
func (t *tally) correct(before, now model.Usage) {
	t.change(func(run *store.Run) {
		run.InputTokens += now.Input - before.Input
		run.CachedTokens += now.Cached - before.Cached
		run.OutputTokens += now.Output - before.Output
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

// record returns the job's record as it stands.
func (t *tally) record() store.Run {
	t.mu.Lock()
	defer t.mu.Unlock()
	run := t.run
	run.DurationMS = time.Since(run.StartedAt).Milliseconds()
	return run
}

func (t *tally) progress() Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Progress{RunID: t.run.ID, StartedAt: t.run.StartedAt, Done: len(t.done), Total: t.total, Tokens: t.run.Tokens}
}
