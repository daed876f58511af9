package git

import (
	"context"
	"os"
	"slices"
	"strings"
)

// This file is about clones that hold only part of their history.

// HasWholeHistory is false for a shallow clone, which lacks old commits, and for a partial one,
// which lacks their files. Either may get them later without any ref moving.
func (r Repo) HasWholeHistory(ctx context.Context) (bool, error) {
	shallow, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || shallow == "true" {
		return false, err
	}
	partial, err := r.isPartial(ctx)
	return err == nil && !partial, err
}

func (r Repo) isPartial(ctx context.Context) (bool, error) {
	settings, err := r.List(ctx, "config", "--list", "--name-only", "-z")
	marksPartialClone := func(name string) bool {
		return name == "extensions.partialclone" || strings.HasSuffix(name, ".promisor")
	}
	return slices.ContainsFunc(settings, marksPartialClone), err
}

// localObjects returns a repository in which commits and files can be read by id, and in which one
// that is not on this computer is just missing. In a partial clone Git would download it, or end
// at it if told not to. An empty repository that reads the clone's objects does neither.
func (r Repo) localObjects(ctx context.Context) (local Repo, release func(), err error) {
	partial, err := r.isPartial(ctx)
	if err != nil || !partial {
		return r, func() {}, err
	}
	facts, err := r.line(ctx, "rev-parse", "--show-object-format", "--git-path", "objects")
	if err != nil {
		return Repo{}, nil, err
	}
	format, objectsDir, _ := strings.Cut(facts, "\n")
	scratch, err := os.MkdirTemp("", "aoci-tray-objects-")
	if err != nil {
		return Repo{}, nil, err
	}
	release = func() { _ = os.RemoveAll(scratch) }
	_, err = Repo{Root: scratch}.Run(ctx, "init", "--quiet", "--template=", "--object-format="+format)
	if err != nil {
		release()
		return Repo{}, nil, err
	}
	return Repo{Root: scratch, objectsDir: r.absolute(objectsDir)}, release, nil
}

// IsCutOffAt reports whether a shallow clone lacks the commit's parents. Git then takes the commit
// for the one that wrote every file.
func (r Repo) IsCutOffAt(ctx context.Context, commit string) (bool, error) {
	stored, err := r.line(ctx, "cat-file", "commit", commit)
	if err != nil {
		return false, err
	}
	header, _, _ := strings.Cut(stored, "\n\n")
	return strings.Contains(header, "\nparent ") && r.ID(ctx, commit+"^") == "", nil
}
