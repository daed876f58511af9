package index

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const commitsListed = 8

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Commit is a commit that changed the index.
type Commit struct {
	ID      string
	At      time.Time
	Subject string
	// Own is true for a commit of the branch that is checked out. Branch is empty when that is none.
	Own    bool
	Branch string
}

func (f Files) repository() git.Repo { return git.Repo{Root: f.root} }

// Commits lists the latest few of this branch, and then the latest few that only other branches have.
func (f Files) Commits(ctx context.Context) []Commit {
	names := []string{aoci.CodeFile, aoci.BaselineFile, aoci.ConfigFile}
	branch, _ := f.repository().Branch(ctx)
	own := f.log(ctx, []string{"HEAD"}, names)
	for i := range own {
		own[i].Own, own[i].Branch = true, branch
	}
	others := f.log(ctx, []string{"--branches", "--exclude=*/HEAD", "--remotes", "--not", "HEAD"}, names)
	return append(own, others...)
}

// log lists the latest commits among the revisions that changed one of the files.
func (f Files) log(ctx context.Context, revisions, names []string) []Commit {
	options := []string{"log", "-z", "--no-show-signature", "--ignore-missing", fmt.Sprint("-n", commitsListed), "--format=%H %ct %S %s"}
	records, _ := f.repository().List(ctx, slices.Concat(options, revisions, []string{"--"}, names)...)
	var commits []Commit
	for _, record := range records {
		fields := strings.SplitN(record, " ", 4)
		if len(fields) != 4 {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[1], 10, 64)
		commits = append(commits, Commit{ID: fields[0], At: time.Unix(seconds, 0), Branch: fields[2], Subject: fields[3]})
	}
	return commits
}

// NamesAt lists those of the index's files that a revision holds.
func (f Files) NamesAt(ctx context.Context, revision string) ([]string, error) {
	args := append([]string{"ls-tree", "-z", "-r", "--name-only", revision, "--"}, aoci.IndexFiles()...)
	return f.repository().List(ctx, args...)
}

// VersionAt reads the index from the commit with that full id.
func (f Files) VersionAt(ctx context.Context, commit string) (Version, error) {
	if !commitID.MatchString(commit) {
		return nil, fs.ErrInvalid
	}
	names, err := f.NamesAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	return readFiles(names, func(name string) ([]byte, error) {
		return f.repository().Run(ctx, "cat-file", "blob", commit+":"+name)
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
