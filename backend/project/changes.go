package project

import (
	"os"

	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ChangeKind says how a file differs from its entry.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Changed ChangeKind = "changed"
	Removed ChangeKind = "removed"
)

// FileChange is one drifted file. A size is left out when it is not known.
type FileChange struct {
	Path    string     `json:"path"`
	Kind    ChangeKind `json:"kind"`
	OldSize *int64     `json:"old_size,omitempty"`
	NewSize *int64     `json:"new_size,omitempty"`
}

// FileChanges is all that the last check found, uncut.
type FileChanges struct {
	RunID string       `json:"run_id"`
	Files []FileChange `json:"files"`
	Tests []FileChange `json:"tests"`
}

// Changes lists the files that the last check found drifted, with their sizes.
func (s *Service) Changes(p store.Project) (FileChanges, error) {
	evidence, err := s.lastEvidence(p)
	d := disk{p.Root}
	baseline := d.baseline()
	sized := func(drift state.Drift) []FileChange {
		changes := []FileChange{}
		add := func(kind ChangeKind, files []string) {
			for _, path := range files {
				change := FileChange{Path: path, Kind: kind}
				if old, known := baseline[path]; known {
					change.OldSize = &old.Size
				}
				if info, err := os.Lstat(d.path(path)); err == nil {
					change.NewSize = new(info.Size())
				}
				changes = append(changes, change)
			}
		}
		add(Added, drift.Added)
		add(Changed, drift.Changed)
		add(Removed, drift.Removed)
		return changes
	}
	return FileChanges{RunID: evidence.Run.ID, Files: sized(evidence.Drift), Tests: sized(evidence.Tests)}, err
}

// lastEvidence is empty before the first check.
func (s *Service) lastEvidence(p store.Project) (Evidence, error) {
	states, err := s.store.States.Read()
	if id := states.Of(p.Slug).RunID; id != "" {
		return s.Evidence(p, id)
	}
	return Evidence{}, err
}
