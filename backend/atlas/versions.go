package atlas

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"aocitray/backend/author"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/store"
)

// PastEntry is one of the entries that a path has had.
type PastEntry struct {
	// At is when it was written, or first seen.
	At time.Time `json:"at"`
	// Model is known only of what a job wrote.
	Model string `json:"model,omitempty"`
	// Current marks the one in the index. A later one is on another branch, a draft, or was undone.
	Current bool `json:"current"`
	PlainEntry
}

// Versions returns the entries that a path has had, newest first. They come from the memory of
// entries, which first reads any commits and backups that are new to it.
func Versions(ctx context.Context, s *store.Store, gate *index.Gate, root, path string) ([]PastEntry, error) {
	files := index.At(root)
	entries, err := files.Entries()
	if err != nil {
		return nil, err
	}
	dictionary, err := files.Dictionary()
	if err != nil {
		return nil, err
	}
	remembered, err := memory.OpenAt(ctx, s, root)
	if err != nil {
		return nil, err
	}
	if err := remembered.Learn(ctx, gate); err != nil && ctx.Err() == nil {
		slog.Warn("could not read every earlier index", "root", root, "error", err)
	}
	// An entry that outlived an edit of its file is one version.
	records := slices.CompactFunc(remembered.History(path), func(a, b memory.Record) bool { return a.Entry == b.Entry })
	var versions []PastEntry
	foundCurrent := false
	for _, record := range slices.Backward(records) {
		entry := index.Entry{Path: path, Text: record.Entry}
		isCurrent := !foundCurrent && slices.Contains(entries, entry)
		foundCurrent = foundCurrent || isCurrent
		versions = append(versions, PastEntry{At: record.At, Model: record.Model, Current: isCurrent, PlainEntry: read(entry, dictionary)})
	}
	return versions, ctx.Err()
}

// PlainChange is what a job did to one entry. Old is missing for a new file, and New for a removal.
type PlainChange struct {
	Path string      `json:"path"`
	Old  *PlainEntry `json:"old,omitempty"`
	New  *PlainEntry `json:"new,omitempty"`
	// Reused is true when New had been paid for before.
	Reused bool `json:"reused"`
}

// PlainChanges is [author.EntryChanges] in plain words.
type PlainChanges struct {
	Entries []PlainChange `json:"entries"`
	CanUndo bool          `json:"can_undo"`
}

// Explain puts what a job did into plain words.
func Explain(root string, changes author.EntryChanges) PlainChanges {
	// A job's record stays readable when the project is not. Its tags are then bare symbols.
	dictionary, _ := index.At(root).Dictionary()
	side := func(path, text string) *PlainEntry {
		if text == "" {
			return nil
		}
		return new(read(index.Entry{Path: path, Text: text}, dictionary))
	}
	explained := PlainChanges{CanUndo: changes.CanUndo}
	for _, change := range changes.Entries {
		explained.Entries = append(explained.Entries, PlainChange{
			Path: change.Path, Old: side(change.Path, change.Old), New: side(change.Path, change.New), Reused: change.Reused,
		})
	}
	return explained
}
