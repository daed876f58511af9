package git

import (
	"context"
	"strings"
)

// ID returns the id of what a name such as "HEAD" or "HEAD:README.md" stands for, or "" if there is none.
func (r Repo) ID(ctx context.Context, name string) string {
	out, _ := r.Run(ctx, offline("rev-parse", "--verify", "--quiet", "--end-of-options", name)...)
	return strings.TrimSpace(string(out))
}

// HasCommit reports whether the repository holds a commit, on whichever branch.
func (r Repo) HasCommit(ctx context.Context, id string) bool { return r.ID(ctx, id+"^{commit}") != "" }

// Borrow makes an empty folder a repository that reads this one's history, and has no file checked out.
func (r Repo) Borrow(ctx context.Context, dir string) (Repo, error) {
	_, err := r.Run(ctx, "clone", "--quiet", "--shared", "--no-checkout",
		"--config", "core.autocrlf=false", "--config", "core.longpaths=true", "--", r.Root, dir)
	return Repo{Root: dir}, err
}

// PutFiles overwrites the tracked files with those of a commit. It runs no hook.
func (r Repo) PutFiles(ctx context.Context, commit string) error {
	_, err := r.Run(ctx, "read-tree", "--reset", "-u", commit)
	return err
}
