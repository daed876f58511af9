package monitor

import (
	"context"
	"log/slog"
	"time"

	"aocitray/backend/state"
	"aocitray/backend/store"
)

// countEdits keeps the watcher on the right folders, and stores what it has counted.
func (m *Monitor) countEdits() {
	subjects, _ := m.subjects()
	checked := map[string]time.Time{}
	counts := map[string]subject{}
	for _, s := range subjects {
		checked[s.Root] = later(s.status.StartedAt, s.AttachedAt)
		if s.activity.Edits != s.status.EditsSinceCheck && s.status.State != state.Unchecked {
			counts[s.Slug] = s
		}
	}
	m.watcher.Watch(checked)
	if len(counts) == 0 {
		return
	}
	err := m.store.States.Update(func(states *store.States) {
		for slug, s := range counts {
			// A check that has just finished wakes us again, with its own start to count from.
			status, known := states.Projects[slug]
			if known && status.RunID == s.status.RunID {
				status.EditsSinceCheck = s.activity.Edits
				states.Projects[slug] = status
			}
		}
	})
	if err != nil {
		slog.Warn("storing edit counts", "error", err)
	}
}

// gitMove is a commit, a switch or a merge that came after a check had begun.
type gitMove struct {
	at time.Time
	// runID tells a check that ended meanwhile, and may have stored what it saw before the move.
	runID string
}

// noticeGit passes on each commit, switch or merge at once. Unlike a check, that waits for no
// quiet, since it runs no aoci. noticed holds, by slug, the moves that have been passed on.
func (m *Monitor) noticeGit(ctx context.Context, noticed map[string]gitMove) {
	subjects, _ := m.subjects()
	for _, s := range subjects {
		move := gitMove{at: s.activity.Git, runID: s.status.RunID}
		if !move.at.After(s.status.StartedAt) || move == noticed[s.Slug] {
			continue
		}
		noticed[s.Slug] = move
		limited, cancel := context.WithTimeout(ctx, gitPatience)
		err := m.NoticeGit(limited, s.Project)
		cancel()
		if err != nil && ctx.Err() == nil {
			slog.Warn("looking at Git", "project", s.Slug, "error", err)
		}
	}
}
