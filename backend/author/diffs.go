package author

import (
	"context"
	"log/slog"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/source"
)

const (
	// Each entry that is written from a diff leans on the one before, so errors would add up.
	mostDiffsInARow = 4
	// How many earlier versions of a file are looked at for the bytes that its entry describes.
	versionsSearched = 30
)

// useDiffs has changed files sent as diffs, where Git still has the bytes that their entries describe.
func (w *work) useDiffs(ctx context.Context) {
	changed := map[string]*subject{}
	var paths []string
	for _, s := range w.files {
		if s.oldEntry != "" && s.diff == "" && w.baseline[s.path].SHA256 != "" {
			changed[s.path] = s
			paths = append(paths, s.path)
		}
	}
	err := git.Repo{Root: w.root}.EarlierVersions(ctx, paths, versionsSearched, func(path string, content []byte) (found bool) {
		described := w.baseline[path].Content()
		if index.ContentOf(content) != described {
			return false
		}
		if old, err := source.Decode(path, content); err == nil {
			earlier, _ := w.memory.Find(path, described)
			changed[path].useDiff(old.Text, earlier.Diffs)
		}
		return true
	})
	if err != nil {
		slog.Warn("files are sent whole, because Git gave no earlier versions", "error", err)
	}
}

// useDiff sends the subject as its change since old, if that is the smaller and no whole reading is due.
func (s *subject) useDiff(old string, earlierDiffs int) {
	if shapeOf(old) == shapeOf(s.text) {
		s.diff = "(" + onlyWhiteSpace + ")"
		s.diffsInARow = earlierDiffs
		return
	}
	if earlierDiffs >= mostDiffsInARow {
		return
	}
	diff, _ := udiff.ToUnified("old", "new", old, udiff.Lines(old, s.text), udiff.DefaultContextLines)
	diff = strings.TrimPrefix(diff, "--- old\n+++ new\n")
	if diff != "" && len(diff) < len(s.text) {
		s.diff = diff
		s.diffsInARow = earlierDiffs + 1
	}
}
