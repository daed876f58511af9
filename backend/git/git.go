// Package git finds the git program and runs it in a repository.
//
// A [Repo] holds nothing open: each method starts git afresh. Paths are taken literally, nothing
// prompts, and reading takes none of Git's locks, so we never stand in the way of a Git client.
//
//   - checkout.go and nested.go ask about the files and the branch as they are now.
//   - history.go lists commits. objects.go and versions.go read what those hold.
//   - stage.go reads and changes the staging area, and a [Draft] makes a commit.
//
// The methods that search history never download what a partial clone lacks.
package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// Repo is a repository, named by its top folder.
type Repo struct {
	Root string
	// stagingFile, if set, is used in place of the person's staging area.
	stagingFile string
	// objectsDir, if set, is where another repository stores its commits and files.
	objectsDir string
}

// Open returns the repository that a file or folder lies in.
func Open(ctx context.Context, path string) (Repo, error) {
	dir := paths.Resolve(paths.ExpandHome(path))
	if !paths.Exists(dir) {
		return Repo{}, fault.New(fault.FolderMissing, "path", dir)
	}
	if !paths.IsDir(dir) {
		dir = filepath.Dir(dir)
	}
	// Relative, so that the root is spelled as Resolve spells it, and not as Git does.
	up, err := Repo{Root: dir}.Run(ctx, "rev-parse", "--is-inside-work-tree", "--show-cdup")
	if err != nil {
		return Repo{}, err
	}
	inside, steps, _ := strings.Cut(string(up), "\n")
	if inside != "true" {
		return Repo{}, fault.Wrap(errors.New("not inside a work tree"), "git_failed", "path", dir)
	}
	return Repo{Root: filepath.Join(dir, strings.TrimSpace(steps))}, nil
}

// Init starts tracking a folder with Git.
func Init(ctx context.Context, dir string) error {
	_, err := Repo{Root: dir}.Run(ctx, "init", "--quiet")
	return err
}

// Run runs git in the repository and returns what it printed. Paths are taken literally.
func (r Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return r.Feed(ctx, nil, args...)
}

// Feed is Run with standard input.
func (r Repo) Feed(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	result, err := r.run(ctx, stdin, append([]string{"--literal-pathspecs"}, args...)...)
	if err == nil && result.Exit != 0 {
		err = r.classify(result)
	}
	return result.Stdout, err
}

func (r Repo) run(ctx context.Context, stdin []byte, args ...string) (proc.Result, error) {
	spec, err := r.spec(args...)
	if err != nil {
		return proc.Result{}, err
	}
	spec.Stdin = stdin
	return proc.Run(ctx, spec)
}

func (r Repo) spec(args ...string) (proc.Spec, error) {
	program, err := Find()
	// A repository's own configuration must not make us run a program of its choice.
	fixed := []string{"-C", r.Root, "-c", "core.quotepath=off", "-c", "core.fsmonitor=false"}
	env := []string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"}
	if r.stagingFile != "" {
		env = append(env, "GIT_INDEX_FILE="+r.stagingFile)
	}
	if r.objectsDir != "" {
		env = append(env, "GIT_OBJECT_DIRECTORY="+r.objectsDir)
	}
	return proc.Spec{Path: program, Args: append(fixed, args...), Env: env}, err
}

func (r Repo) classify(result proc.Result) error {
	said := strings.TrimSpace(string(result.Stderr))
	switch {
	case strings.Contains(said, "safe.directory"):
		return fault.New(fault.GitOwnership, "path", nearestTop(r.Root))
	case !paths.IsDir(r.Root):
		return fault.New(fault.FolderMissing, "path", r.Root)
	case strings.Contains(said, "not a git repository") && !paths.Exists(filepath.Join(r.Root, ".git")):
		return fault.New(fault.GitNotRepository, "path", r.Root)
	}
	return fault.Wrap(errors.New(said), "git_failed", "path", r.Root)
}

// nearestTop finds the top folder without Git, for when Git refuses to look.
func nearestTop(start string) string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if paths.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return start
}

// line is Run for a command that prints one line.
func (r Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimSpace(string(out)), err
}

// absolute completes a path that Git may have printed relative to the repository.
func (r Repo) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Root, path)
}

// List is Run for a command that was given -z.
func (r Repo) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return fields(out), err
}

func fields(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// LeaveCallersRepository drops the variables that Git sets for a hook. They would make every
// git that we or aoci start answer for the hook's repository, whichever project is meant.
func LeaveCallersRepository() {
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"} {
		_ = os.Unsetenv(name)
	}
}
