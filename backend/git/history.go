package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// offline keeps a partial clone from downloading the history that it lacks.
func offline(args ...string) []string {
	return append([]string{"-c", "protocol.allow=never"}, args...)
}

// LogLine is a commit as the log shows it.
type LogLine struct {
	ID, ShortID string
	At          time.Time
	// Branch is the one of the revisions through which the commit was reached.
	Branch  string
	Subject string
}

// Log lists the newest commits among the revisions. Given files, it lists only those that changed one.
func (r Repo) Log(ctx context.Context, count int, revisions []string, files ...string) ([]LogLine, error) {
	options := []string{
		"log", "-z", "--ignore-missing", "--no-show-signature", "--encoding=UTF-8",
		"--max-count=" + strconv.Itoa(count), "--format=%H %h %ct %S %s",
	}
	lines, err := r.List(ctx, slices.Concat(options, revisions, []string{"--"}, files)...)
	var commits []LogLine
	for _, line := range lines {
		facts := strings.SplitN(line, " ", 5)
		if len(facts) == 5 {
			commits = append(commits, LogLine{ID: facts[0], ShortID: facts[1], At: unixTime(facts[2]), Branch: facts[3], Subject: facts[4]})
		}
	}
	return commits, err
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64)
	return time.Unix(seconds, 0)
}

// Revision is a commit, as seen from some files.
type Revision struct {
	ID string
	At time.Time
	// Parent has the files as they were before. It is empty for the commit that brought them.
	Parent string
}

// Tips lists the commit of every ref, of each work tree, and of a merge that is under way.
func (r Repo) Tips(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, offline("rev-list", "--no-walk", "--ignore-missing", "--all", "MERGE_HEAD", "--")...)
	return slices.Sorted(strings.FieldsSeq(string(out))), err
}

// FirstCommit returns the commit that HEAD's history began with, or "" before there is one.
func (r Repo) FirstCommit(ctx context.Context) (string, error) {
	return r.line(ctx, offline("rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--")...)
}

// Revisions lists the commits that changed any of the files and that lead to a tip but not to a
// known commit. Parents come before their children. A known commit need not exist here.
func (r Repo) Revisions(ctx context.Context, tips, known []string, files ...string) ([]Revision, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	limits := slices.Clone(tips)
	for _, id := range known {
		limits = append(limits, "^"+id)
	}
	list := offline("rev-list", "--ignore-missing", "--simplify-merges", "--reverse", "--parents", "--timestamp", "--stdin", "--")
	out, err := r.Feed(ctx, []byte(strings.Join(limits, "\n")+"\n"), append(list, files...)...)
	if err != nil {
		return nil, err
	}
	var revisions []Revision
	for line := range strings.Lines(string(out)) {
		// A line is the time, the commit and its parents, of which there may be none.
		facts := append(strings.Fields(line), "")
		revisions = append(revisions, Revision{ID: facts[1], At: unixTime(facts[0]), Parent: facts[2]})
	}
	return revisions, nil
}

// Renames gives the new name of each file that a commit of this branch has renamed since a time.
// Of two renames from one name, the later counts.
func (r Repo) Renames(ctx context.Context, since time.Time) (map[string]string, error) {
	words, err := r.List(ctx, offline(
		"log", "-z", "--reverse", "--no-show-signature", "--format=", "--name-status", "--find-renames", "--diff-filter=R",
		"--since="+since.UTC().Format(time.RFC3339),
	)...)
	renames := map[string]string{}
	// Each rename is its score, the old name and the new one.
	for ; len(words) >= 3; words = words[3:] {
		renames[words[1]] = words[2]
	}
	return renames, err
}
