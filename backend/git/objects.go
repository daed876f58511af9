package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"strconv"
	"strings"

	"aocitray/backend/platform/proc"
)

// A stored file that is larger than this is taken for missing.
const largestStreamed = 256 << 20

// ID returns the id of what a name such as "HEAD" or "HEAD:README.md" stands for, or "" if there is none.
func (r Repo) ID(ctx context.Context, name string) string {
	id, _ := r.line(ctx, offline("rev-parse", "--verify", "--quiet", "--end-of-options", name)...)
	return id
}

// HasCommit reports whether the repository holds a commit, on whichever branch.
func (r Repo) HasCommit(ctx context.Context, id string) bool { return r.ID(ctx, id+"^{commit}") != "" }

// Blob reads one stored file, by its id or by a name such as "HEAD:README.md".
func (r Repo) Blob(ctx context.Context, name string) ([]byte, error) {
	return r.Run(ctx, "cat-file", "blob", name)
}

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

// eachGroup reads stored files with one process, and shows them to visit a group at a time. A name
// is an id, or a commit's id, a colon and a path. A file that is not on this computer is nil. The
// bytes are good only until visit returns.
func (r Repo) eachGroup(ctx context.Context, names []string, groupSize int, visit func(position int, contents [][]byte)) error {
	if len(names) == 0 {
		return nil
	}
	local, release, err := r.localObjects(ctx)
	if err != nil {
		return err
	}
	defer release()

	questions := strings.NewReader(strings.Join(names, "\n") + "\n")
	return local.stream(ctx, questions, []string{"cat-file", "--batch", "--buffer"}, func(answers *bufio.Reader) error {
		buffers := make([]bytes.Buffer, groupSize)
		contents := make([][]byte, groupSize)
		for position := range len(names) / groupSize {
			for i := range groupSize {
				content, err := readObject(answers, &buffers[i])
				if err != nil {
					return err
				}
				contents[i] = content
			}
			visit(position, contents)
		}
		return nil
	})
}

// readObject reads one answer of "cat-file --batch" into the buffer. It gives nil for a missing file.
func readObject(answers *bufio.Reader, buffer *bytes.Buffer) ([]byte, error) {
	heading, err := answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	lastWord := strings.TrimSpace(heading[strings.LastIndex(heading, " ")+1:])
	size, notANumber := strconv.Atoi(lastWord)
	if notANumber != nil {
		return nil, nil //nolint:nilerr // Git says "missing" there.
	}
	// A line end follows the content.
	if size > largestStreamed {
		_, err = answers.Discard(size + 1)
		return nil, err
	}
	buffer.Reset()
	if _, err := io.CopyN(buffer, answers, int64(size)+1); err != nil {
		return nil, err
	}
	return buffer.Bytes()[:size], nil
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
	cmd.Env = append(os.Environ(), spec.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	exit, err := proc.RunTree(ctx, cmd, false)
	_ = stdout.Close() // The reader sees the end only once our copy is closed too.
	if err == nil && exit != 0 {
		err = r.classify(proc.Result{Stderr: stderr.Bytes(), Exit: exit})
	}
	return cmp.Or(err, <-reading)
}
