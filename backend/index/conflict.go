package index

import (
	"context"
	"maps"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
)

// Conflict is what Git could not merge, after a merge, rebase, cherry-pick, revert or stash.
type Conflict struct {
	// Index names aoci's files that are in conflict, and Others the person's.
	Index, Others []string
	versions      []git.Staged
}

// Conflict asks Git which files are in conflict.
func (f Files) Conflict(ctx context.Context) (Conflict, error) {
	unmerged, err := f.repository().Unmerged(ctx)
	var c Conflict
	for _, version := range unmerged {
		if slices.Contains(aoci.IndexFiles(), version.Path) {
			c.Index = append(c.Index, version.Path)
			c.versions = append(c.versions, version)
		} else {
			c.Others = append(c.Others, version.Path)
		}
	}
	c.Index, c.Others = slices.Compact(c.Index), slices.Compact(c.Others)
	return c, err
}

// Side returns the whole index as one side of a conflict had it, or nil if it had none that can
// be found. Git keeps the sides only of the files in conflict. The others it has merged already,
// so that they fit neither side's baseline.
func (g *Gate) Side(ctx context.Context, root string, c Conflict, side git.Side) (Version, error) {
	files := At(root)
	versions := slices.DeleteFunc(slices.Clone(c.versions), func(v git.Staged) bool { return v.Side != side })
	if len(versions) == 0 {
		return nil, nil
	}
	commit, err := files.repository().CommitWith(ctx, versions)
	if err != nil {
		return nil, err
	}
	if commit != "" {
		return files.VersionAt(ctx, commit)
	}
	// "git switch --merge" carries along an index that was never committed.
	known := Version{}
	for _, version := range versions {
		known[version.Path], err = files.repository().Blob(ctx, version.Blob)
		if err != nil {
			return nil, err
		}
	}
	return g.Backups(root).with(known), nil
}

// with returns the newest backup that has these files, or nil.
func (s Shelf) with(some Version) Version {
	for _, backup := range s.List() {
		whole, err := s.Open(backup.Name)
		differs := func(name string) bool { return !whole.SameFile(some, name) }
		if err == nil && !slices.ContainsFunc(slices.Collect(maps.Keys(some)), differs) {
			return whole
		}
	}
	return nil
}
