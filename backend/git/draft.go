package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/fault"
)

// Draft is a commit of some files that is being made. Close it.
//
// "git commit" takes whatever a hook has staged, and holds Git's lock while a hook waits. So a
// draft does that command's steps itself, in a staging area of its own: the hooks run as usual, but
// the commit is built from the named files alone. Until Commit, the repository is neither changed
// nor locked, so any step can be cancelled.
type Draft struct {
	// repo has the person's staging area, and private has ours, which is what hooks see.
	repo, private Repo
	scratch       string
	files         []string
	// parent is "" for the first commit of a repository.
	branch, parent string
	author         []string
	words          transcript
}

// NewDraft begins a commit of the files and folders as they are now. hear is told the latest line
// that a hook or the signer has printed, and must not block.
func (r Repo) NewDraft(ctx context.Context, files []string, hear func(line string)) (*Draft, error) {
	d := &Draft{repo: r, files: files, words: transcript{hear: hear}}
	if err := d.begin(ctx); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Draft) begin(ctx context.Context) (err error) {
	d.author, err = d.repo.authorVariables(ctx)
	if err != nil {
		return err
	}
	d.branch, err = d.repo.Branch(ctx)
	if err != nil {
		return err
	}
	if d.branch == "" {
		return fault.New("git_detached")
	}
	d.parent, err = d.repo.Head(ctx)
	if err != nil {
		return err
	}
	d.scratch, err = os.MkdirTemp("", "aoci-tray-commit-")
	if err != nil {
		return err
	}
	d.private, err = d.stagingArea(ctx, "commit")
	if err != nil {
		return err
	}
	return d.private.Stage(ctx, d.files)
}

// stagingArea makes one that holds the parent commit. It begins as a copy of the person's, which
// knows what a sparse checkout hides, and which files need not be read again.
func (d *Draft) stagingArea(ctx context.Context, name string) (Repo, error) {
	area := Repo{Root: d.repo.Root, stagingFile: filepath.Join(d.scratch, name)}
	dir, err := d.repo.Dir(ctx)
	if err != nil {
		return area, err
	}
	if err := copyWithTime(filepath.Join(dir, "index"), area.stagingFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return area, err
	}
	reset := []string{"read-tree", "--empty"}
	if d.parent != "" {
		reset = []string{"read-tree", "-i", "--reset", "--no-recurse-submodules", d.parent}
	}
	_, err = area.Run(ctx, reset...)
	return area, err
}

// copyWithTime keeps a staging file's time. Git compares it with each file's, to see which may have changed.
func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Close removes the draft's scratch files.
func (d *Draft) Close() { _ = os.RemoveAll(d.scratch) }

// Said returns the end of what the hooks and the signer have printed.
func (d *Draft) Said() string { return d.words.String() }

// Retake takes some of the draft's files from the disk again. Other names are passed over.
func (d *Draft) Retake(ctx context.Context, files []string) error {
	isForeign := func(file string) bool { return !slices.Contains(d.files, file) }
	return d.private.Stage(ctx, slices.DeleteFunc(slices.Clone(files), isForeign))
}

// KeepOnly takes all other files out of the draft, whatever a hook has staged of them. They stay as
// they are in the parent commit and in the person's staging area.
func (d *Draft) KeepOnly(files []string) {
	isDropped := func(file string) bool { return !slices.Contains(files, file) }
	d.files = slices.DeleteFunc(slices.Clone(d.files), isDropped)
}

// Commit runs the hooks for the message, signs if the person's commits are signed, and puts the
// commit on the branch. It returns the commit's id, or "" if the files are as Git has them already.
func (d *Draft) Commit(ctx context.Context, message string) (string, error) {
	versions, err := d.private.Staged(ctx, d.files)
	if err != nil {
		return "", err
	}
	// This drops whatever else a hook has staged.
	d.private, err = d.stagingArea(ctx, "clean")
	if err != nil {
		return "", err
	}
	if err := d.private.SetStaged(ctx, d.files, versions); err != nil {
		return "", err
	}
	tree, err := d.private.line(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	if tree == d.repo.ID(ctx, d.parent+"^{tree}") {
		return "", d.stage(context.WithoutCancel(ctx), versions)
	}
	message, err = d.approveMessage(ctx, message)
	if err != nil {
		return "", err
	}
	commit, err := d.writeCommit(ctx, tree, message)
	if err != nil {
		return "", err
	}
	// From here on it finishes: a git that is killed leaves its lock behind.
	if err := d.publish(context.WithoutCancel(ctx), commit, message, versions); err != nil {
		return "", err
	}
	return d.afterCommit(ctx, commit, tree)
}

// writeCommit makes the commit, which is on no branch yet.
func (d *Draft) writeCommit(ctx context.Context, tree, message string) (string, error) {
	args := []string{"commit-tree", tree}
	if d.parent != "" {
		args = append(args, "-p", d.parent)
	}
	signs, err := d.repo.line(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	code := "git_failed"
	if signs == "true" {
		args, code = append(args, "--gpg-sign"), "git_signing_failed"
	}
	commit, err := d.runOwnPrograms(ctx, message, fault.New(code, "path", d.repo.Root), args...)
	return strings.TrimSpace(commit), err
}

// publish moves the branch and the person's staging area together. The staging area goes first,
// because a Git client may have it locked, and it is easier to take back.
func (d *Draft) publish(ctx context.Context, commit, message string, versions []Staged) error {
	if !d.isOnTip(ctx, d.parent) {
		return fault.New("git_moved_on")
	}
	before, err := d.repo.Staged(ctx, d.files)
	if err != nil {
		return err
	}
	if err := d.stage(ctx, versions); err != nil {
		return err
	}
	subject, _, _ := strings.Cut(message, "\n")
	if err := d.moveBranch(ctx, d.parent, commit, "commit: "+subject); err != nil {
		return errors.Join(err, d.stage(ctx, before))
	}
	return nil
}

// stage puts these versions of the draft's files in the person's staging area.
func (d *Draft) stage(ctx context.Context, versions []Staged) error {
	defer d.repo.Refresh(ctx, d.files)
	return d.repo.SetStaged(ctx, d.files, versions)
}

// isOnTip is false if the person has committed, switched or begun a merge while a hook waited.
func (d *Draft) isOnTip(ctx context.Context, tip string) bool {
	branch, branchErr := d.repo.Branch(ctx)
	head, headErr := d.repo.Head(ctx)
	merging, mergingErr := d.repo.Merging(ctx)
	return errors.Join(branchErr, headErr, mergingErr) == nil && branch == d.branch && head == tip && !merging
}

func (d *Draft) moveBranch(ctx context.Context, from, to, reason string) error {
	_, err := d.repo.Run(ctx, "update-ref", "-m", reason, "refs/heads/"+d.branch, to, from)
	return err
}
