package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aocitray/backend/platform/lists"
)

// Side says whose version of a file is meant. Git keeps up to three of a file in conflict.
type Side int

// The sides, numbered as Git's stages are.
const (
	// NoConflict marks the only version of a file that is not in conflict.
	NoConflict Side = iota
	// Ancestor is what both sides began with.
	Ancestor
	Ours
	Theirs
)

// Staged is one version of a file in Git's staging area.
type Staged struct {
	Path string `json:"path"`
	Side Side   `json:"side"`
	Mode string `json:"mode"`
	Blob string `json:"blob"`
}

// Staged lists what the staging area holds of these files or folders, or of all if none is named.
func (r Repo) Staged(ctx context.Context, files []string) ([]Staged, error) {
	return r.listStaged(ctx, append([]string{"--stage", "--"}, files...)...)
}

// Unmerged lists the versions of every file that is in conflict.
func (r Repo) Unmerged(ctx context.Context) ([]Staged, error) {
	return r.listStaged(ctx, "--unmerged")
}

func (r Repo) listStaged(ctx context.Context, options ...string) ([]Staged, error) {
	lines, err := r.List(ctx, append([]string{"ls-files", "-z"}, options...)...)
	if err != nil {
		return nil, err
	}
	staged := make([]Staged, len(lines))
	for i, line := range lines {
		facts, path, _ := strings.Cut(line, "\t")
		staged[i].Path = path
		if _, err := fmt.Sscan(facts, &staged[i].Mode, &staged[i].Blob, &staged[i].Side); err != nil {
			return nil, err
		}
	}
	return staged, nil
}

// Stage takes files and folders as they are on the disk, ignored or deleted ones too. That resolves
// their conflicts. A file that a sparse checkout hides does not count as deleted.
func (r Repo) Stage(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil // Git would take that for all.
	}
	files, err := r.Run(ctx, append([]string{"ls-files", "-z", "--cached", "--others", "--"}, paths...)...)
	if err != nil {
		return err
	}
	_, err = r.Feed(ctx, files, "update-index", "--add", "--remove", "--ignore-skip-worktree-entries", "-z", "--stdin")
	return err
}

// SetStaged makes wanted all that the staging area holds of these files, in one step.
func (r Repo) SetStaged(ctx context.Context, files []string, wanted []Staged) error {
	current, err := r.Staged(ctx, files)
	if err != nil {
		return err
	}
	var orders strings.Builder
	for _, old := range current {
		if !slices.Contains(wanted, old) {
			// Mode 0 removes every version of the file.
			fmt.Fprintf(&orders, "0 %s\t%s\x00", old.Blob, old.Path)
		}
	}
	for _, one := range wanted {
		// A file that stays as it is must keep its marks, such as that of a sparse checkout.
		if one.Side != NoConflict || !slices.Contains(current, one) {
			fmt.Fprintf(&orders, "%s %s %d\t%s\x00", one.Mode, one.Blob, one.Side, one.Path)
		}
	}
	_, err = r.Feed(ctx, []byte(orders.String()), "update-index", "-z", "--index-info")
	return err
}

// Refresh has Git look at those of the files that were written again with the content that it has
// staged. It would otherwise take them for edited, and refuse to abort a merge or to switch branches.
//
// "update-index --refresh" would not do. It trusts a change of size, which other line ends bring too.
func (r Repo) Refresh(ctx context.Context, files []string) {
	// Once begun it finishes: a git that is killed leaves its lock behind.
	ctx = context.WithoutCancel(ctx)
	names := append([]string{"-z", "--name-only", "--"}, files...)
	written, _ := r.List(ctx, append([]string{"diff-files"}, names...)...)
	edited, err := r.List(ctx, append([]string{"-c", "diff.autoRefreshIndex=true", "diff"}, names...)...)
	if err == nil {
		_ = r.Stage(ctx, lists.Without(written, edited))
	}
}
