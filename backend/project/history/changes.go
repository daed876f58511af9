package history

import (
	"os"

	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// DriftKind says how a file differs from its entry.
type DriftKind string

// The kinds of change.
const (
	Added   DriftKind = "added"
	Changed DriftKind = "changed"
	Removed DriftKind = "removed"
)

// FileChange is one drifted file. A size is left out when it is not known.
type FileChange struct {
	Path    string    `json:"path"`
	Kind    DriftKind `json:"kind"`
	OldSize *int64    `json:"old_size,omitempty"`
	NewSize *int64    `json:"new_size,omitempty"`
}

// FileChanges is all that the last check found, uncut.
type FileChanges struct {
	RunID string       `json:"run_id"`
	Files []FileChange `json:"files"`
	Tests []FileChange `json:"tests"`
}

// Changes lists the files that the last check found drifted, with their sizes.
func (s *Service) Changes(p store.Project) (FileChanges, error) {
	evidence, err := s.Last(p)
	files := index.At(p.Root)
	// Without a baseline that can be read, the old sizes are not known.
	baseline, _ := files.Baseline()
	describe := func(kind DriftKind, paths []string) []FileChange {
		changes := make([]FileChange, len(paths))
		for i, path := range paths {
			changes[i] = FileChange{Path: path, Kind: kind}
			if old, known := baseline[path]; known {
				changes[i].OldSize = &old.Size
			}
			if info, err := os.Lstat(files.Path(path)); err == nil {
				changes[i].NewSize = new(info.Size())
			}
		}
		return changes
	}
	list := func(drift state.Drift) []FileChange {
		changes := describe(Added, drift.Added)
		changes = append(changes, describe(Changed, drift.Changed)...)
		return append(changes, describe(Removed, drift.Removed)...)
	}
	return FileChanges{RunID: evidence.Run.ID, Files: list(evidence.Drift), Tests: list(evidence.Tests)}, err
}
