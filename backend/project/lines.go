package project

import (
	"context"
	"os"
	"slices"

	"aocitray/backend/git"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// LinesEach is the mean length of the files that wait for an entry.
func LinesEach(ctx context.Context, p store.Project, status state.Status) (int, error) {
	// A first build's files are not listed in the status, so the whole project stands in for them.
	if status.State == state.NeedsIndex {
		covered, _, err := survey(ctx, git.Repo{Root: p.Root}, nil)
		return covered.Lines / max(covered.Files, 1), err
	}
	waiting, size := slices.Concat(status.Drift.Added, status.Drift.Changed), 0
	for _, file := range waiting {
		if info, err := os.Lstat(disk{p.Root}.path(file)); err == nil {
			size += int(min(info.Size(), largestFileRead))
		}
	}
	return size / bytesPerLine / max(len(waiting), 1), nil
}
