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
)

const commitsListed = 8

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Commit is a commit that changed the index.
type Commit struct {
	ID      string
	At      time.Time
	Subject string
}

func (f Files) repository() git.Repo { return git.Repo{Root: f.root} }

// Commits lists the latest few. It looks on every branch, because this one may be older than the index.
func (f Files) Commits(ctx context.Context) []Commit {
	records, _ := f.repository().List(ctx, "log", "-z", "--all", "--no-show-signature",
		fmt.Sprint("-n", commitsListed), "--format=%H %ct %s", "--", aoci.CodeFile, aoci.BaselineFile, aoci.ConfigFile)
	var commits []Commit
	for _, record := range records {
		fields := strings.SplitN(record, " ", 3)
		if len(fields) != 3 {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[1], 10, 64)
		commits = append(commits, Commit{ID: fields[0], At: time.Unix(seconds, 0), Subject: fields[2]})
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

// Uncommitted reports whether Git lacks the index as it is now.
func (f Files) Uncommitted(ctx context.Context) (bool, error) {
	if paths.IsDir(f.root) && !f.Has(".git") {
		// Git would answer for a repository further up.
		return false, fault.New(fault.GitNotRepository, "path", f.root)
	}
	args := slices.Concat([]string{"status", "--porcelain", "-z", "--untracked-files=all", "--"}, aoci.IndexFiles())
	changed, err := f.repository().List(ctx, args...)
	return len(changed) > 0, err
}
