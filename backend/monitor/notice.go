package monitor

import (
	"context"
	"log/slog"
	"time"
)

// gitMove is a move of Git's that came after a check had begun.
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
		brief, cancel := context.WithTimeout(ctx, gitPatience)
		err := m.NoticeGit(brief, s.Project)
		cancel()
		if err != nil && ctx.Err() == nil {
			slog.Warn("looking at Git", "project", s.Slug, "error", err)
		}
	}
}
