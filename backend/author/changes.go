package author

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// EntryChange is what a job did to one entry. Old is empty for a new file, and New for a removal.
type EntryChange struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	// Reused is true when New had been paid for before.
	Reused bool `json:"reused"`
}

// EntryChanges is what a job did to the index, sorted by path. It is kept as long as a check's evidence.
type EntryChanges struct {
	Entries []EntryChange `json:"entries"`
	// CanUndo is true while Undo would put back at least one entry.
	CanUndo bool `json:"can_undo"`
}

// loggedChange is a line of a job's log.
type loggedChange struct {
	EntryChange
	// OldContent is set when Old describes the same content as New, so that it may be put back.
	OldContent string `json:"old_content,omitempty"`
}

// Changes returns the entries that a job wrote and removed.
func (r *Runner) Changes(p store.Project, runID string) (EntryChanges, error) {
	logged, err := r.readLog(p.Slug, runID)
	if err != nil {
		return EntryChanges{}, err
	}
	changes := EntryChanges{Entries: []EntryChange{}}
	for _, path := range slices.Sorted(maps.Keys(logged)) {
		changes.Entries = append(changes.Entries, logged[path].EntryChange)
	}
	// The record stays readable when the index is not.
	entries, _ := entriesByPath(p.Root)
	changes.CanUndo = len(stillUndoable(p.Root, logged, entries)) > 0
	return changes, nil
}

func entriesByPath(root string) (map[string]string, error) {
	entries, err := index.At(root).Entries()
	byPath := map[string]string{}
	for _, entry := range entries {
		byPath[entry.Path] = entry.Text
	}
	return byPath, err
}

// stillUndoable keeps the changes whose file and entry are as the job left them.
func stillUndoable(root string, logged map[string]loggedChange, entries map[string]string) map[string]loggedChange {
	undoable := map[string]loggedChange{}
	for path, change := range logged {
		if change.OldContent == "" || change.Old == change.New || entries[path] != change.New {
			continue
		}
		if index.ContentOf(index.At(root).Bytes(path)) == change.OldContent {
			undoable[path] = change
		}
	}
	return undoable
}

// logPath begins with the run's id, by which old evidence is pruned.
func (r *Runner) logPath(slug, runID string) string {
	return r.Store.Path(store.EvidenceFolder, slug, filepath.Base(runID+".entries.jsonl"))
}

// readLog makes one change of each path, also where the job wrote it twice.
func (r *Runner) readLog(slug, runID string) (map[string]loggedChange, error) {
	data, err := atomicfile.Read(r.logPath(slug, runID))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	logged := map[string]loggedChange{}
	for line := range bytes.Lines(data) {
		var change loggedChange
		if json.Unmarshal(line, &change) != nil {
			continue // A power cut can leave half a line.
		}
		if earlier, exists := logged[change.Path]; exists {
			change.Old, change.OldContent = earlier.Old, ""
		}
		logged[change.Path] = change
	}
	return logged, nil
}

// log is called after each write, so that the log of a job that was killed is true too.
func (j *job) log(changes ...loggedChange) error {
	var lines bytes.Buffer
	for _, change := range changes {
		if err := json.NewEncoder(&lines).Encode(change); err != nil {
			return err
		}
	}
	return atomicfile.Append(j.logPath(j.project.Slug, j.tally.record().ID), lines.Bytes())
}
