package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/paths"
)

// Files lists the tracked files, and the untracked ones that are not ignored, with forward slashes.
func (r Repo) Files(ctx context.Context) ([]string, error) {
	files, err := r.List(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	// A file in conflict is listed once for each side, and Git before 2.31 has no --deduplicate.
	return slices.Compact(files), err
}

// IgnoredTree lists the ignored files. A folder that holds nothing else stands for them, ending in "/".
func (r Repo) IgnoredTree(ctx context.Context) ([]string, error) {
	return r.List(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
}

// Ignored returns those of the paths that Git ignores. A tracked file is never ignored.
func (r Repo) Ignored(ctx context.Context, candidates []string) ([]string, error) {
	result, err := r.run(ctx, []byte(strings.Join(candidates, "\x00")), "check-ignore", "-z", "--stdin")
	if err == nil && result.Exit > 1 {
		err = r.classify(result)
	}
	return fields(result.Stdout), err
}

// Dir returns the folder that holds this work tree's HEAD and index.
func (r Repo) Dir(ctx context.Context) (string, error) {
	out, err := r.Run(ctx, "rev-parse", "--absolute-git-dir")
	return filepath.Clean(strings.TrimRight(string(out), "\r\n")), err
}

// Merging reports whether a merge, rebase, cherry-pick or revert is under way.
func (r Repo) Merging(ctx context.Context) (bool, error) {
	dir, err := r.Dir(ctx)
	if err != nil {
		return false, err
	}
	for _, marker := range []string{"MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD"} {
		if paths.Exists(filepath.Join(dir, marker)) {
			return true, nil
		}
	}
	return false, nil
}

// Branch returns the branch that HEAD is on, or "" when it is on none.
func (r Repo) Branch(ctx context.Context) (string, error) {
	return r.line(ctx, "branch", "--show-current")
}

// Head returns the commit that is checked out, or "" before there is one.
func (r Repo) Head(ctx context.Context) (string, error) {
	return r.line(ctx, "rev-list", "--no-walk", "--ignore-missing", "HEAD", "--")
}

// Hidden lists, sorted, the files that Git tracks but keeps off the disk, as a sparse checkout does.
// Given names, it looks only at those.
func (r Repo) Hidden(ctx context.Context, names ...string) ([]string, error) {
	tagged, err := r.List(ctx, append([]string{"ls-files", "-z", "-t", "--"}, names...)...)
	var hidden []string
	for _, line := range tagged {
		name, skipped := strings.CutPrefix(line, "S ")
		if skipped && !paths.Exists(filepath.Join(r.Root, name)) {
			hidden = append(hidden, name)
		}
	}
	slices.Sort(hidden)
	return hidden, err
}

// Unhide widens a sparse checkout by a folder and some files, all at the repository's top.
func (r Repo) Unhide(ctx context.Context, folder string, files ...string) error {
	cone, err := r.line(ctx, "config", "--bool", "--default", "false", "core.sparseCheckoutCone")
	if err != nil {
		return err
	}
	// A cone is made of folders, and always holds the files at the top.
	patterns := []string{folder}
	if cone != "true" {
		patterns = []string{"/" + folder + "/"}
		for _, file := range files {
			patterns = append(patterns, "/"+file)
		}
	}
	_, err = r.Feed(ctx, []byte(strings.Join(patterns, "\n")+"\n"), "sparse-checkout", "add", "--stdin")
	return err
}
