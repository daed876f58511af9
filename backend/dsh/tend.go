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

// Tend runs until ctx ends. At every interval it tries again what any of our processes could not
// write. Otherwise it copies the patch files that DSH can read, but only after one has changed.
func (m *Manager) Tend(ctx context.Context, interval time.Duration) {
	pause := interval
	copiedStamp := ""
	for wait.For(ctx, pause) == nil {
		if rows.Unfinished(m.store) {
			if _, err := m.Sync(ctx); err != nil {
				slog.Warn("could not bring DSH's rows up to date", "error", err)
			}
			pause = min(pause+interval, maxRetryWait)
			continue
		}
		pause = interval
		if stamp := m.stampOfPatchFiles(); stamp != copiedStamp {
			m.look().CopyGoodFiles()
			copiedStamp = stamp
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
