package repair

import (
	"context"
	"maps"
	"slices"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/project/setup"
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
	// Branch is empty where there was none, or where an older backup does not tell.
	Branch string `json:"branch,omitempty"`
	// Proposed marks at most one version: the latest that is this branch's own.
	Proposed bool `json:"proposed"`
	Entries  int  `json:"entries"`
	// Replaces lists the files that would change.
	Replaces []string `json:"replaces"`

	kinship kinship
}

// kinship says how near a version is to the branch that is checked out, nearest first.
type kinship int

const (
	// unsavedWork is a backup that went on from the index which this branch has committed.
	unsavedWork kinship = iota
	ownCommit
	// earlierBackup was made on this branch, but before its latest commit of the index.
	earlierBackup
	foreign
)

// Versions lists what the index can be restored to, newest first.
func (s *Service) Versions(ctx context.Context, p store.Project) ([]RestorePoint, error) {
	files := index.At(p.Root)
	current, err := files.Version()
	if err != nil {
		return nil, err
	}
	otherBranchHasIt := files.OnlyOn(ctx) != ""

	offered := []RestorePoint{}
	for _, candidate := range s.candidates(ctx, p) {
		if otherBranchHasIt && candidate.kinship == foreign {
			continue
		}
		saved, shared, err := s.openVersion(ctx, p, candidate.Source, candidate.ID)
		if err != nil {
			continue
		}
		candidate.Entries = saved.FileEntries()
		candidate.Replaces = current.Differences(saved)
		if len(candidate.Replaces) == 0 {
			continue
		}
		comingBack := setup.WentWithIndex(files, shared)
		candidate.Replaces = append(candidate.Replaces, slices.Sorted(maps.Keys(comingBack))...)
		offered = append(offered, candidate)
	}
	if !otherBranchHasIt {
		propose(offered)
	}
	slices.SortStableFunc(offered, func(a, b RestorePoint) int { return b.At.Compare(a.At) })
	return offered, ctx.Err()
}

// candidates lists each source's versions, its latest first.
func (s *Service) candidates(ctx context.Context, p store.Project) []RestorePoint {
	files := index.At(p.Root)
	var points []RestorePoint
	commits := files.Commits(ctx)
	for _, commit := range commits {
		point := RestorePoint{Source: FromGit, ID: commit.ID, At: commit.At, Subject: commit.Subject, Branch: commit.Branch, kinship: foreign}
		if commit.Own {
			point.kinship = ownCommit
		}
		points = append(points, point)
	}
	now := files.Surroundings(ctx)
	for _, source := range []VersionSource{FromBackup, FromReplaced} {
		shelf := s.shelf(p, source)
		for _, backup := range shelf.List() {
			then := shelf.Surroundings(backup.Name)
			point := RestorePoint{Source: source, ID: backup.Name, At: backup.At, Branch: then.Branch}
			// An index that was never committed follows the person from branch to branch.
			point.kinship = unsavedWork
			if len(commits) > 0 {
				point.kinship = kinshipOf(then, now)
			}
			points = append(points, point)
		}
	}
	return points
}

func kinshipOf(backup, now index.Surroundings) kinship {
	switch {
	case backup.Branch == "" || backup.Branch != now.Branch:
		return foreign
	case backup.Base == now.Base:
		return unsavedWork
	}
	return earlierBackup
}

// propose marks the first of the nearest versions.
func propose(points []RestorePoint) {
	for _, wanted := range []kinship{unsavedWork, ownCommit, earlierBackup} {
		i := slices.IndexFunc(points, func(point RestorePoint) bool { return point.kinship == wanted && point.Source != FromReplaced })
		if i >= 0 {
			points[i].Proposed = true
			return
		}
	}
}

// Restore puts back one of Versions. What it replaces is kept, so it can be undone.
func (s *Service) Restore(ctx context.Context, p store.Project, source VersionSource, id string) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		saved, shared, err := s.openVersion(ctx, p, source, id)
		if err != nil {
			return err
		}
		if err := s.refuseIfGitKeepsItAway(ctx, p, source, id); err != nil {
			return err
		}
		// These go first: once the index is back, nothing tells that they went with it.
		if err := s.bringBack(ctx, p.Root, shared); err != nil {
			return err
		}
		return s.putBack(ctx, p.Root, saved)
	})
}

// refuseIfGitKeepsItAway refuses to write files that Git is keeping away, and could then not bring back.
func (s *Service) refuseIfGitKeepsItAway(ctx context.Context, p store.Project, source VersionSource, id string) error {
	files := index.At(p.Root)
	if files.Hidden(ctx) {
		return fault.New(fault.IndexHidden)
	}
	branch := files.OnlyOn(ctx)
	madeHere := func(point RestorePoint) bool {
		return point.Source == source && point.ID == id && point.kinship != foreign
	}
	if branch != "" && !slices.ContainsFunc(s.candidates(ctx, p), madeHere) {
		return fault.New("index_on_other_branch", "branch", branch)
	}
	return nil
}

func (s *Service) bringBack(ctx context.Context, root string, shared map[string][]byte) error {
	files := index.At(root)
	if err := files.RefuseLinks(); err != nil {
		return err
	}
	return s.gate.Hold(ctx, root, func() error {
		for name, content := range setup.WentWithIndex(files, shared) {
			if err := files.Put(name, content); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) shelf(p store.Project, source VersionSource) index.Shelf {
	if source == FromReplaced {
		return s.gate.Replaced(p.Root)
	}
	return s.gate.Backups(p.Root)
}

// openVersion also returns the AGENTS.md and .gitattributes that were saved with the version.
func (s *Service) openVersion(ctx context.Context, p store.Project, source VersionSource, id string) (index.Version, map[string][]byte, error) {
	files := index.At(p.Root)
	var saved index.Version
	var err error
	switch source {
	case FromBackup, FromReplaced:
		saved, err = s.shelf(p, source).Open(id)
	case FromGit:
		saved, err = files.VersionAt(ctx, id)
	}
	switch {
	case err != nil || !saved.Restorable():
		return nil, nil, fault.Wrap(err, "version_unusable")
	case source == FromGit:
		return saved, files.SharedAt(ctx, id), nil
	}
	return saved, s.shelf(p, source).Surroundings(id).Shared, nil
}
