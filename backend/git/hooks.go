package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// Git before 2.36 has no "git hook run --ignore-missing NAME -- ARGS". This alias stands in for it,
// and later ones ignore it, since an alias never hides a command.
const hookAlias = `alias.hook=!run() { hook="$(git rev-parse --git-path hooks)/$3"; shift 4; test ! -x "$hook" || "$hook" "$@" >&2; }; run`

// hookAction marks the commits that a hook of ours makes, in Git's reflog.
const hookAction = "aoci-tray hook"

const latestStash = "refs/stash"

// PreCommit runs the hook that may refuse or rewrite the draft's files.
func (d *Draft) PreCommit(ctx context.Context) error {
	work, err := d.stagingArea(ctx, "work")
	if err != nil {
		return err
	}
	if d.hasHookFile(ctx, "pre-commit") {
		// A file that another program has locked is no reason not to commit.
		_, _ = work.Run(ctx, "add", "--update", "--ignore-errors")
		_ = work.Stage(ctx, d.files)
	}
	stash := d.repo.ID(ctx, latestStash)
	err = d.hook(ctx, "pre-commit")
	if ctx.Err() != nil {
		return errors.Join(d.putBackWork(context.WithoutCancel(ctx), work, stash), ctx.Err())
	}
	return err
}

func (d *Draft) hasHookFile(ctx context.Context, name string) bool {
	file, _ := d.repo.line(ctx, "rev-parse", "--git-path", "hooks/"+name)
	return paths.Exists(d.repo.absolute(file))
}

// putBackWork follows a hook that was cancelled. Some set the person's work aside while they run,
// and one that is ended cannot bring it back. work holds the tracked files and the draft's as they
// were before, and stash is what was stashed last before.
func (d *Draft) putBackWork(ctx context.Context, work Repo, stash string) error {
	if d.parent == "" {
		return nil
	}
	disk, err := d.stagingArea(ctx, "disk")
	if err != nil {
		return err
	}
	diff := []string{"diff", "-z", "--name-only", "--no-renames", d.parent}
	edited, editedErr := work.List(ctx, append(diff, "--cached", "--diff-filter=MT", "--")...)
	deleted, deletedErr := work.List(ctx, append(diff, "--cached", "--diff-filter=D", "--")...)
	stillChanged, err := disk.List(ctx, append(diff, "--")...)
	// Edits that vanish as the person commits or switches are not lost.
	if err := errors.Join(editedErr, deletedErr, err); err != nil || !d.isOnTip(ctx, d.parent) {
		return err
	}
	err = errors.Join(
		work.checkOut(ctx, lists.Without(edited, stillChanged)),
		work.checkOutMissing(ctx, d.files...),
		d.putBackNewFiles(ctx, disk, stash),
	)
	// These are as the parent commit has them, so deleting them again loses nothing.
	for _, file := range lists.Without(deleted, stillChanged) {
		err = errors.Join(err, os.Remove(d.repo.absolute(file)))
	}
	return err
}

// putBackNewFiles takes the files that no commit has yet out of a stash that the hook has made.
// It overwrites the staging area of scratch.
func (d *Draft) putBackNewFiles(ctx context.Context, scratch Repo, earlierStash string) error {
	// Git keeps them in a stash's third parent.
	newFiles := d.repo.ID(ctx, latestStash+"^3")
	if newFiles == "" || d.repo.ID(ctx, latestStash) == earlierStash {
		return nil
	}
	if _, err := scratch.Run(ctx, "read-tree", "--no-recurse-submodules", newFiles); err != nil {
		return err
	}
	return scratch.checkOutMissing(ctx)
}

// checkOutMissing writes those of the files that are staged and not on the disk. Naming none means all.
func (r Repo) checkOutMissing(ctx context.Context, files ...string) error {
	missing, err := r.List(ctx, append([]string{"ls-files", "-z", "--deleted", "--"}, files...)...)
	if err != nil {
		return err
	}
	return r.checkOut(ctx, missing)
}

// checkOut writes files to the disk as they are staged.
func (r Repo) checkOut(ctx context.Context, files []string) error {
	_, err := r.Feed(ctx, []byte(strings.Join(files, "\x00")), "checkout-index", "--force", "-z", "--stdin")
	return err
}

// approveMessage returns the message as the hooks leave it.
func (d *Draft) approveMessage(ctx context.Context, message string) (string, error) {
	file := filepath.Join(d.scratch, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message+"\n"), 0o600); err != nil {
		return "", err
	}
	if err := d.hook(ctx, "prepare-commit-msg", filepath.ToSlash(file), "message"); err != nil {
		return "", err
	}
	if err := d.hook(ctx, "commit-msg", filepath.ToSlash(file)); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	tidied, err := d.repo.Feed(ctx, edited, "stripspace")
	if err == nil && len(tidied) == 0 {
		return "", fault.New("git_hook_refused", "hook", "commit-msg")
	}
	return string(tidied), err
}

// afterCommit runs the last hook, which cannot refuse, and returns the commit that stands. If the
// hook amends the commit or adds another with other files, that is taken back: it may hold the
// person's work. What the hook wrote stays on the disk.
func (d *Draft) afterCommit(ctx context.Context, commit, tree string) (string, error) {
	_ = d.hook(ctx, "post-commit")
	ctx = context.WithoutCancel(ctx)
	head, err := d.repo.Head(ctx)
	if err != nil || head == commit {
		return commit, err
	}
	lastMove, _ := d.repo.line(ctx, "log", "--walk-reflogs", "--no-show-signature", "-1", "--format=%gs", "HEAD", "--")
	switch {
	case !strings.HasPrefix(lastMove, hookAction) || !d.isOnTip(ctx, head):
		return commit, nil
	case d.repo.ID(ctx, head+"^{tree}") == tree:
		return head, nil
	}
	return commit, d.moveBranch(ctx, head, commit, "reset: only the index belongs in this commit")
}

func (d *Draft) hook(ctx context.Context, name string, args ...string) error {
	run := append([]string{"-c", hookAlias, "hook", "run", "--ignore-missing", name, "--"}, args...)
	_, err := d.runOwnPrograms(ctx, "", fault.New("git_hook_refused", "hook", name), run...)
	return err
}

// runOwnPrograms runs a git that starts the person's hooks or signer. They get none of the settings
// that we run Git with, which would change their language and how they match files.
// If git fails, the error is refusal, with all that was said.
func (d *Draft) runOwnPrograms(ctx context.Context, stdin string, refusal *fault.Error, args ...string) (string, error) {
	program, err := Find()
	if err != nil {
		return "", err
	}
	var stdout bytes.Buffer
	cmd := proc.Command(program, append([]string{"-C", d.repo.Root}, args...)...)
	cmd.Env = slices.Concat(os.Environ(), d.author, []string{
		"GIT_INDEX_FILE=" + d.private.stagingFile, "GIT_EDITOR=:", "GIT_TERMINAL_PROMPT=0", "GIT_REFLOG_ACTION=" + hookAction,
	})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &d.words
	exit, err := proc.RunTree(ctx, cmd, false)
	if err == nil && exit != 0 {
		refusal.Detail = d.Said()
		return "", refusal
	}
	return stdout.String(), err
}

// authorVariables tells hooks who is committing, as Git does.
func (r Repo) authorVariables(ctx context.Context) ([]string, error) {
	identity, err := r.line(ctx, "var", "GIT_AUTHOR_IDENT")
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), fault.New("git_identity"))
	}
	name, rest, _ := strings.Cut(identity, " <")
	email, _, _ := strings.Cut(rest, ">")
	return []string{"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + email}, nil
}

// A linter can print megabytes, and its verdict comes last.
const mostBytesSaid = 16 << 10

var terminalCodes = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]|\r`)

// transcript keeps the end of what is written to it, and passes on the latest line.
type transcript struct {
	hear func(line string)
	text []byte
}

func (t *transcript) Write(more []byte) (int, error) {
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-mostBytesSaid):]
	if said := t.String(); len(more) > 0 && said != "" {
		t.hear(said[strings.LastIndex(said, "\n")+1:])
	}
	return len(more), nil
}

func (t *transcript) String() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(terminalCodes().ReplaceAll(t.text, nil)), "\uFFFD"))
}
