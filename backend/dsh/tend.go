package dsh

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/platform/wait"
)

// maxRetryWait is how rare the attempts get at a change that keeps failing.
const maxRetryWait = 10 * time.Minute

// Tend runs until ctx ends. At every interval it copies the patch files that DSH can read, if one
// has changed. It also tries again, less and less often, what any of our processes could not write.
func (m *Manager) Tend(ctx context.Context, interval time.Duration) {
	var copiedStamp string
	var retryWait time.Duration
	var lastRetry time.Time
	for wait.For(ctx, interval) == nil {
		if stamp := m.stampOfPatchFiles(); stamp != copiedStamp {
			m.look().CopyGoodFiles()
			copiedStamp = stamp
		}
		if !rows.Unfinished(m.store) {
			retryWait = 0
		} else if time.Since(lastRetry) >= retryWait {
			if _, err := m.Sync(ctx); err != nil {
				slog.Warn("could not bring DSH's rows up to date", "error", err)
			}
			lastRetry = time.Now()
			retryWait = min(retryWait+interval, maxRetryWait)
		}
	}
}

// stampOfPatchFiles changes whenever a patch file is written. It opens none of them.
func (m *Manager) stampOfPatchFiles() string {
	var stamp []byte
	for _, home := range m.Homes() {
		for _, profile := range append([]string{""}, home.Profiles...) {
			path := discover.PatchPath(home.Path, profile)
			if info, err := os.Stat(path); err == nil {
				stamp = fmt.Appendln(stamp, path, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return string(stamp)
}
