package index

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const commitsListed = 8

var commitID = lazy.Regexp(`^[0-9a-f]{40,64}$`)

// Commit is a commit that changed the index.
type Commit struct {
	git.LogLine
	// Own is true for a commit of the branch that is checked out. Branch is empty when that is none.
	Own bool
}

func (f Files) repository() git.Repo { return git.Repo{Root: f.root} }

// Commits lists the latest few of this branch, and then the latest few that only other branches have.
// What Git cannot list is left out.
func (f Files) Commits(ctx context.Context) []Commit {
	repo := f.repository()
	names := []string{aoci.CodeFile, aoci.BaselineFile, aoci.ConfigFile}
	branch, _ := repo.Branch(ctx)
	own, _ := repo.Log(ctx, commitsListed, []string{"HEAD"}, names...)
	others, _ := repo.Log(ctx, commitsListed, []string{"--branches", "--exclude=*/HEAD", "--remotes", "--not", "HEAD"}, names...)
	var commits []Commit
	for _, commit := range own {
		commit.Branch = branch
		commits = append(commits, Commit{LogLine: commit, Own: true})
	}
	for _, commit := range others {
		commits = append(commits, Commit{LogLine: commit})
	}
	return commits
}

// VersionAt reads the index from the commit with that full id.
func (f Files) VersionAt(ctx context.Context, commit string) (Version, error) {
	if !commitID().MatchString(commit) {
		return nil, fs.ErrInvalid
	}
	listing := append([]string{"ls-tree", "-z", "-r", "--name-only", commit, "--"}, aoci.IndexFiles()...)
	names, err := f.repository().List(ctx, listing...)
	if err != nil {
		return nil, err
	}
	return readFiles(names, func(name string) ([]byte, error) {
		return f.repository().Blob(ctx, commit+":"+name)
	})
}

// Uncommitted reports whether Git lacks the index, or the team's notes, as they are now.
func (f Files) Uncommitted(ctx context.Context) (bool, error) {
	if paths.IsDir(f.root) && !f.Has(".git") {
		// Git would answer for a repository further up.
		return false, fault.New(fault.GitNotRepository, "path", f.root)
	}
	args := slices.Concat([]string{"status", "--porcelain", "-z", "--untracked-files=all", "--ignored", "--", store.TeamNotesFolder}, aoci.IndexFiles())
	changed, err := f.repository().List(ctx, args...)
	// Ignoring all of the index keeps it to oneself. Ignoring only .aoci leaves the team half of it.
	const ignored = "!! "
	keptPrivate := slices.Contains(changed, ignored+aoci.RootFile)
	lacking := func(line string) bool {
		isNote := strings.HasPrefix(line, ignored+store.TeamNotesFolder) // A rule for ".aoci/" catches that folder too.
		return !strings.HasPrefix(line, ignored) || isNote || line == ignored+aoci.BaselineFile && !keptPrivate
	}
	return slices.ContainsFunc(changed, lacking), err
}
