package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/git"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	bytesPerLine    = 40
	largestFileRead = 1 << 20
)

// LinesEach is the mean length of the files that wait for an entry.
func LinesEach(ctx context.Context, p store.Project, status state.Status) (int, error) {
	waiting := slices.Concat(status.Drift.Added, status.Drift.Changed)
	// A first build's files are not listed in the status, so the whole project stands in for them.
	if status.State == store.NeedsIndex {
		all, err := git.Repo{Root: p.Root}.Files(ctx)
		if err != nil {
			return 0, err
		}
		waiting = all
	}
	size := 0
	for _, file := range waiting {
		if info, err := os.Lstat(filepath.Join(p.Root, file)); err == nil {
			size += int(min(info.Size(), largestFileRead))
		}
	}
	return size / bytesPerLine / max(len(waiting), 1), nil
}
