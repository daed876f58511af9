package source

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aocitray/backend/git"
)

// gitState notices, without starting Git, that HEAD, the tracked files or the rules for
// ignoring may have changed. The .gitignore files in the work tree are not part of it.
type gitState struct {
	// head is empty before the first commit.
	head   string
	stamps map[string]uint64
	// private lists the paths that the person has made private.
	private []string
}

// readGitState relies on the list of private paths coming first.
var filesInGitFolder = []string{privateFile, "index", "HEAD", "logs/HEAD", "config", "info/exclude"}

func readGitState(ctx context.Context, repo git.Repo) (gitState, error) {
	start := time.Now()
	files, head, err := locateGitFiles(ctx, repo)
	if err != nil {
		return gitState{}, err
	}
	personal, err := personalGitFiles(ctx, repo)
	if err != nil {
		return gitState{}, err
	}
	state := gitState{head: head, stamps: map[string]uint64{}}
	for _, file := range append(files, personal...) {
		file = fromRoot(repo.Root, file)
		state.stamps[file] = StampOf(file, start)
	}
	state.private, err = readPrivate(fromRoot(repo.Root, files[0]))
	return state, err
}

// locateGitFiles asks Git, since a linked work tree keeps these files in two other places.
func locateGitFiles(ctx context.Context, repo git.Repo) (files []string, head string, err error) {
	args := []string{"rev-parse"}
	for _, name := range filesInGitFolder {
		args = append(args, "--git-path", name)
	}
	out, err := repo.Run(ctx, append(args, "--revs-only", "HEAD")...)
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if len(lines) > len(filesInGitFolder) {
		return lines[:len(lines)-1], lines[len(lines)-1], err
	}
	return lines, "", err
}

// personalGitFiles are the person's own ignore file, and the settings that could name another.
func personalGitFiles(ctx context.Context, repo git.Repo) ([]string, error) {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	ignoreFile, err := repo.Run(ctx, "config", "--path", "--default", filepath.Join(settings, "ignore"), "core.excludesFile")
	return []string{strings.TrimSpace(string(ignoreFile)), filepath.Join(home, ".gitconfig"), filepath.Join(settings, "config")}, err
}

func (g gitState) changed() bool {
	for file, stamp := range g.stamps {
		if stamp == Unsettled || stamp != StampOf(file, time.Now()) {
			return true
		}
	}
	return false
}
