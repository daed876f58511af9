package check

import (
	"context"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

// checkWorktree judges a worktree's own copy of the index. It stores nothing: the status, the
// history and the backups are the main folder's.
func (s *Service) checkWorktree(ctx context.Context, p store.Project) (status state.Status, err error) {
	if !worktree.HasIndex(p.Root) {
		return state.Status{}, fault.New("worktree_no_index", "path", p.Root)
	}
	run := store.NewRun(p.Slug, store.RunCheck, store.TriggerAgent)
	err = s.Hold(ctx, p.Root, func() error {
		// Without the main folder's status, the check can still judge.
		ofMainFolder, _ := s.store.Status(p.Slug)
		found := s.examine(ctx, p, examineOptions{background: true, built: wasBuilt(ofMainFolder)})
		status = nextStatus(state.Status{}, run, found, time.Now())
		return ctx.Err()
	})
	return status, err
}
