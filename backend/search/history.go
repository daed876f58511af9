package search

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"aocitray/backend/git"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/source/mask"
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
		*h = loadHistory(path)
	}
	if head == "" {
		*h = history{}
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

// loadHistory returns an empty history if there is no sound copy.
func loadHistory(path string) history {
	var h history
	data, err := atomicfile.Read(path)
	if err != nil || unsealValue(data, &h) != nil {
		return history{}
	}
	return h
}

var ticketNumber = lazy.Regexp(`\s*\([^()]*#\d+[^()]*\)`)

// readLog puts the commits of log before the older ones.
func readLog(head, log string, older history) history {
	reader := logReader{ids: map[string]int32{}, renamed: map[string]int32{}, words: vocabulary{}}
	var commits []commit
	for text := range strings.SplitSeq("\x00"+log, "\x00\x01") {
		if c, useful := reader.commit(text); useful {
			commits = append(commits, c)
		}
	}
	room := max(maxCommits-len(commits), 0)
	for _, c := range older.Commits[:min(len(older.Commits), room)] {
		for i, file := range c.Files {
			c.Files[i] = reader.idOf(older.Paths[file])
		}
		commits = append(commits, c)
	}
	return history{Head: head, Commits: commits, Paths: reader.paths}
}

// logReader reads commits from the newest to the oldest, and gives each file one id under all its names.
type logReader struct {
	paths []string
	// ids has today's names, and renamed the earlier ones.
	ids, renamed map[string]int32
	words        vocabulary
}

func (l *logReader) idOf(path string) int32 {
	if id, found := l.renamed[path]; found {
		return id
	}
	id, found := l.ids[path]
	if !found {
		id = int32(len(l.paths))
		l.ids[path] = id
		l.paths = append(l.paths, strings.Clone(path))
	}
	return id
}

// commit reads a subject, and then a status and a path for each file. A rename has two paths.
func (l *logReader) commit(text string) (c commit, useful bool) {
	fields := strings.Split(text, "\x00")
	for changes := fields[1:]; len(changes) >= 2; {
		if strings.Contains(changes[0], "R") && len(changes) > 2 {
			l.renamed[changes[1]] = l.idOf(changes[2])
			changes = changes[3:]
		} else {
			c.Files = append(c.Files, l.idOf(changes[1]))
			changes = changes[2:]
		}
	}
	if len(c.Files) == 0 || len(c.Files) > maxCommitFiles {
		return commit{}, false
	}
	// A subject is shown as a clue. Read as code, "password: tidy up" has no value to hide.
	subject := mask.Text("subject.go", ticketNumber().ReplaceAllString(fields[0], ""))
	c.Subject = shorten(subject, 0, excerptWidth)
	eachWord([]byte(c.Subject), true, func(word []byte, _ int, _ bool) { c.Terms = append(c.Terms, l.words.term(word)) })
	slices.Sort(c.Terms)
	c.Terms = slices.Compact(c.Terms)
	return c, true
}
