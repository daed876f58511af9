package repair

import (
	"context"
	"slices"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// VersionSource says where a saved version of the index is kept.
type VersionSource string

// The places that a version can come from.
const (
	FromBackup VersionSource = "backup"
	FromGit    VersionSource = "git"
	// FromReplaced is what an earlier restore replaced. It may itself be damaged.
	FromReplaced VersionSource = "replaced"
)

// RestorePoint is a saved version of the index, and what restoring it would do.
type RestorePoint struct {
	Source VersionSource `json:"source"`
	ID     string        `json:"id"`
	At     time.Time     `json:"at"`
	// Subject is the commit's, for a version in Git.
	Subject string `json:"subject,omitempty"`
	Entries int    `json:"entries"`
	// Replaces lists the files that would change.
	Replaces []string `json:"replaces"`
}

// Versions lists what the index can be restored to, newest first.
func (s *Service) Versions(ctx context.Context, p store.Project) ([]RestorePoint, error) {
	files := index.At(p.Root)
	current, err := files.Version()
	if err != nil {
		return nil, err
	}
	var candidates []RestorePoint
	for _, commit := range files.Commits(ctx) {
		candidates = append(candidates, RestorePoint{Source: FromGit, ID: commit.ID, At: commit.At, Subject: commit.Subject})
	}
	for _, backup := range s.gate.Backups(p.Root).List() {
		candidates = append(candidates, RestorePoint{Source: FromBackup, ID: backup.Name, At: backup.At})
	}
	for _, backup := range s.gate.Replaced(p.Root).List() {
		candidates = append(candidates, RestorePoint{Source: FromReplaced, ID: backup.Name, At: backup.At})
	}

	offered := []RestorePoint{}
	for _, candidate := range candidates {
		saved, err := s.openVersion(ctx, p, candidate.Source, candidate.ID)
		if err != nil {
			continue
		}
		candidate.Entries = saved.FileEntries()
		candidate.Replaces = current.Differences(saved)
		if len(candidate.Replaces) > 0 {
			offered = append(offered, candidate)
		}
	}
	slices.SortStableFunc(offered, func(a, b RestorePoint) int { return b.At.Compare(a.At) })
	return offered, ctx.Err()
}

// Restore puts back one of Versions. What it replaces is kept, so it can be undone.
func (s *Service) Restore(ctx context.Context, p store.Project, source VersionSource, id string) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		saved, err := s.openVersion(ctx, p, source, id)
		if err != nil {
			return err
		}
		return s.gate.Restore(ctx, p.Root, saved)
	})
}

func (s *Service) openVersion(ctx context.Context, p store.Project, source VersionSource, id string) (index.Version, error) {
	var saved index.Version
	var err error
	switch source {
	case FromBackup:
		saved, err = s.gate.Backups(p.Root).Open(id)
	case FromReplaced:
		saved, err = s.gate.Replaced(p.Root).Open(id)
	case FromGit:
		saved, err = index.At(p.Root).VersionAt(ctx, id)
	}
	if err != nil || !saved.Restorable() {
		return nil, fault.Wrap(err, "version_unusable")
	}
	return saved, nil
}
