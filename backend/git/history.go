package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"aocitray/backend/platform/proc"
)

// A stored file that is larger than this is taken for missing.
const largestStreamed = 256 << 20

// offline keeps a partial clone from downloading the history that it lacks.
func offline(args ...string) []string {
	return append([]string{"-c", "protocol.allow=never"}, args...)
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
	out, err := r.Run(ctx, offline("rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--")...)
	return strings.TrimSpace(string(out)), err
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
		facts := append(strings.Fields(line), "")
		seconds, _ := strconv.ParseInt(facts[0], 10, 64)
		revisions = append(revisions, Revision{ID: facts[1], At: time.Unix(seconds, 0), Parent: facts[2]})
	}
	return revisions, nil
}

// EachVersion shows visit the files of one commit after another, by name, without those that the
// commit lacks. One process reads them all, and their bytes are good only until visit returns.
func (r Repo) EachVersion(ctx context.Context, commits, files []string, visit func(position int, contents map[string][]byte)) error {
	if len(commits) == 0 {
		return nil
	}
	var wanted bytes.Buffer
	for _, commit := range commits {
		for _, file := range files {
			wanted.WriteString(commit + ":" + file + "\n")
		}
	}
	return r.stream(ctx, &wanted, offline("cat-file", "--batch", "--buffer"), func(answers *bufio.Reader) error {
		buffers := make([]bytes.Buffer, len(files))
		for position := range commits {
			contents := map[string][]byte{}
			for i, file := range files {
				exists, err := readObject(answers, &buffers[i])
				if err != nil {
					return err
				}
				if exists {
					contents[file] = buffers[i].Bytes()
				}
			}
			visit(position, contents)
		}
		return nil
	})
}

// readObject reads one answer of "cat-file --batch".
func readObject(answers *bufio.Reader, content *bytes.Buffer) (exists bool, err error) {
	heading, err := answers.ReadString('\n')
	if err != nil {
		return false, err
	}
	size, notANumber := strconv.ParseInt(strings.TrimSpace(heading[strings.LastIndex(heading, " ")+1:]), 10, 64)
	if notANumber != nil {
		return false, nil //nolint:nilerr // Git says "missing" there.
	}
	content.Reset()
	var into io.Writer = content
	if size > largestStreamed {
		into = io.Discard
	}
	if _, err := io.CopyN(into, answers, size); err != nil {
		return false, err
	}
	_, err = answers.Discard(len("\n"))
	return size <= largestStreamed, err
}

// stream runs git while read takes all that it prints.
func (r Repo) stream(ctx context.Context, stdin io.Reader, args []string, read func(*bufio.Reader) error) error {
	spec, err := r.spec(args...)
	if err != nil {
		return err
	}
	printed, stdout, err := os.Pipe()
	if err != nil {
		return err
	}
	reading := make(chan error, 1)
	go func() {
		defer printed.Close()
		reading <- read(bufio.NewReader(printed))
	}()
	var stderr bytes.Buffer
	cmd := proc.Command(spec.Path, spec.Args...)
	cmd.Env = slices.Concat(os.Environ(), spec.Env, []string{"GIT_NO_LAZY_FETCH=1"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	exit, err := proc.RunTree(ctx, cmd, false)
	_ = stdout.Close() // The reader sees the end only once our copy is closed too.
	if err == nil && exit != 0 {
		err = r.classify(proc.Result{Stderr: stderr.Bytes(), Exit: exit})
	}
	return cmp.Or(err, <-reading)
}
