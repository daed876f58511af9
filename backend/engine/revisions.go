package engine

import (
	"context"
	"sync"
	"time"
)

// Revisions tells its readers that something changed, never what: they read the snapshot again.
type Revisions struct {
	mu      sync.Mutex
	current int64
	changed chan struct{}
}

func newRevisions() *Revisions {
	// From the clock, so that a page left open across a restart does not wait on an old number.
	return &Revisions{current: time.Now().UnixMilli(), changed: make(chan struct{})}
}

// Bump wakes every reader.
func (r *Revisions) Bump() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current++
	close(r.changed)
	r.changed = make(chan struct{})
}

// Wait returns the current revision as soon as it is not seen, or when ctx ends.
func (r *Revisions) Wait(ctx context.Context, seen int64) int64 {
	for {
		r.mu.Lock()
		current, changed := r.current, r.changed
		r.mu.Unlock()
		if current != seen || ctx.Err() != nil {
			return current
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
