package dsh

import (
	"context"
	"log/slog"
	"time"

	"aocitray/backend/dsh/rows"
)

// maxRetryWait is how rare the attempts get at a change that keeps failing.
const maxRetryWait = 10 * time.Minute

// Tend looks at DSH's files at every interval until ctx ends. It tries again what any of our
// processes could not write, and otherwise only notes the files that are good.
func (m *Manager) Tend(ctx context.Context, interval time.Duration) {
	wait := interval
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if !rows.Unfinished(m.store) {
			m.look().CopyGoodFiles()
			wait = interval
			continue
		}
		if _, err := m.Sync(ctx); err != nil {
			slog.Warn("could not bring DSH's rows up to date", "error", err)
		}
		wait = min(wait+interval, maxRetryWait)
	}
}
