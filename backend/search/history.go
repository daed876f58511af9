package search

import (
	"context"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aocitray/backend/git"
	"aocitray/backend/platform/atomicfile"
)

const (
	maxCommits = 4000
	// A larger commit is a reformatting or a move, and says little about any one file.
	maxCommitFiles = 40
)

// history is the newest commits that lead to Head, newest first.
type history struct {
	Head    string
	Commits []commit
	// Paths are today's names of the files that the commits touched.
	Paths []string
}

type commit struct {
	Subject string
	Terms   []term
	Files   []int32
}

// update brings the history to head, from memory or from the copy at path where it can.
// Search goes on without a history that Git cannot give, as in some partial clones.
func (h *history) update(ctx context.Context, repo git.Repo, head, path string) {
	if h.Head != head {
		*h = history{}
		if data, err := atomicfile.Read(path); err != nil || head == "" || unsealValue(data, h) != nil {
			*h = history{}
		}
	}
	if h.Head == head {
		return
	}
	older, span := *h, h.Head+".."+head
	if _, err := repo.Run(ctx, "merge-base", "--is-ancestor", h.Head, head); err != nil {
		older, span = history{}, head
	}
	// Renames are followed only where exact, and no protocol is allowed: Git must not fetch anything.
	log, err := repo.Run(ctx, "-c", "protocol.allow=never", "log", "--no-merges", "--no-show-signature", "--encoding=UTF-8",
		"-M100%", "--name-status", "-z", "--format=%x01%s", "-n", strconv.Itoa(maxCommits), span, "--")
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		slog.Warn("searching with part of the history", "root", repo.Root, "error", err)
	}
	*h = readLog(head, string(log), older)
	if data, err := sealValue(h); err == nil {
		_ = atomicfile.Write(path, data, 0o600) // The copy only saves time.
	}
}

var ticketNumber = regexp.MustCompile(`\s*\([^()]*#\d+[^()]*\)`)

// readLog puts the commits of log before the older ones.
func readLog(head, log string, older history) history {
	h := history{Head: head}
	ids, renamed, words := map[string]int32{}, map[string]int32{}, vocabulary{}
	idOf := func(path string) int32 {
		if id, found := renamed[path]; found {
			return id
		}
		if _, found := ids[path]; !found {
			ids[path], h.Paths = int32(len(h.Paths)), append(h.Paths, strings.Clone(path))
		}
		return ids[path]
	}
	for text := range strings.SplitSeq("\x00"+log, "\x00\x01") {
		fields := strings.Split(text, "\x00")
		subject := ticketNumber.ReplaceAllString(fields[0], "")
		c := commit{Subject: shorten(subject, 0, excerptWidth)}
		for fields = fields[1:]; len(fields) >= 2; fields = fields[2:] {
			if strings.Contains(fields[0], "R") && len(fields) > 2 {
				renamed[fields[1]] = idOf(fields[2])
				fields = fields[1:]
			} else {
				c.Files = append(c.Files, idOf(fields[1]))
			}
		}
		if len(c.Files) > 0 && len(c.Files) <= maxCommitFiles {
			eachWord([]byte(c.Subject), true, func(word []byte, _ int, _ bool) { c.Terms = append(c.Terms, words.term(word)) })
			slices.Sort(c.Terms)
			c.Terms = slices.Compact(c.Terms)
			h.Commits = append(h.Commits, c)
		}
	}
	for _, c := range older.Commits[:min(len(older.Commits), maxCommits-min(len(h.Commits), maxCommits))] {
		for i, file := range c.Files {
			c.Files[i] = idOf(older.Paths[file])
		}
		h.Commits = append(h.Commits, c)
	}
	return h
}
