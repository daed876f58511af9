package git

import (
	"context"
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
	settings, err := r.List(ctx, "config", "--list", "--name-only", "-z")
	if err != nil {
		return false, err
	}
	marksPartialClone := func(name string) bool {
		return name == "extensions.partialclone" || strings.HasSuffix(name, ".promisor")
	}
	return !slices.ContainsFunc(settings, marksPartialClone), nil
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
