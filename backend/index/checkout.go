package index

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
)

// Ordinary Git work can look like damage to the index. This file tells the two apart.

// KeptAway says why Git has left the index's files off the disk, and is nil if it has not. aoci must
// not run there: it would leave files behind that stand in Git's way when they come back.
func (f Files) KeptAway(ctx context.Context) *fault.Error {
	isMissing := func(name string) bool { return !f.Has(name) }
	if !slices.ContainsFunc([]string{aoci.RootFile, aoci.CodeFile, aoci.ConfigFile, aoci.BaselineFile}, isMissing) {
		return nil
	}
	if f.Hidden(ctx) {
		return fault.New(fault.IndexHidden)
	}
	if branch := f.OnlyOn(ctx); branch != "" {
		return fault.New("index_on_other_branch", "branch", branch)
	}
	return nil
}

// Hidden reports whether a sparse checkout keeps any of the index's files off the disk.
func (f Files) Hidden(ctx context.Context) bool {
	hidden, _ := f.repository().Hidden(ctx, aoci.IndexFiles()...)
	return len(hidden) > 0
}

// OnlyOn names a branch that has the index, if the one that is checked out has never had it.
func (f Files) OnlyOn(ctx context.Context) (branch string) {
	if slices.ContainsFunc(aoci.Volumes(), f.Has) {
		return ""
	}
	commits := f.Commits(ctx)
	if len(commits) == 0 || commits[0].Own {
		return ""
	}
	return commits[0].Branch
}

// CommittedBare returns the commit that wrote the code's entries on disk, if their baseline was left out of it.
// A later commit to another volume says nothing of the bytes that those entries describe.
func (f Files) CommittedBare(ctx context.Context) (commit git.LogLine, bare bool) {
	repo := f.repository()
	commits, _ := repo.Log(ctx, 1, []string{"HEAD"}, aoci.CodeFile)
	if len(commits) == 0 || repo.ID(ctx, "HEAD:"+aoci.CodeFile) == "" {
		return git.LogLine{}, false
	}
	for _, revision := range []string{"HEAD", commits[0].ID} {
		if repo.ID(ctx, revision+":"+aoci.BaselineFile) != "" {
			return git.LogLine{}, false
		}
	}
	edited, err := repo.List(ctx, append([]string{"status", "--porcelain", "-z", "--"}, aoci.Volumes()...)...)
	return commits[0], err == nil && len(edited) == 0
}

// refuseRemovingHidden keeps the entries of files that a sparse checkout hides. aoci takes those
// for deleted, and tells agents to remove them.
func (f Files) refuseRemovingHidden(ctx context.Context, write notedWrite) error {
	type named struct {
		Path string `json:"path"`
	}
	var arguments struct {
		named
		Removals []named `json:"removals"`
	}
	// aoci itself names what is wrong with the arguments.
	_ = json.Unmarshal(write.Arguments, &arguments)
	removals := arguments.Removals
	if write.Tool == aoci.RemoveTool {
		removals = append(removals, arguments.named)
	}
	if len(removals) == 0 {
		return nil
	}
	hidden, err := f.repository().Hidden(ctx)
	for _, removal := range removals {
		file := path.Clean(strings.TrimPrefix(filepath.ToSlash(removal.Path), "code:"))
		if slices.Contains(hidden, file) {
			return fault.New("file_hidden", "path", file)
		}
	}
	return err
}
