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

// gitState notices, without starting Git, that HEAD or the rules for ignoring may have changed.
type gitState struct {
	// head is empty before the first commit.
	head   string
	stamps map[string]uint64
}

func readGitState(ctx context.Context, repo git.Repo) (gitState, error) {
	start := time.Now()
	args, ours := []string{"rev-parse"}, []string{"index", "HEAD", "logs/HEAD", "config", "info/exclude"}
	for _, name := range ours {
		args = append(args, "--git-path", name)
	}
	out, err := repo.Run(ctx, append(args, "--revs-only", "HEAD")...)
	if err != nil {
		return gitState{}, err
	}
	files := strings.Split(strings.TrimSpace(string(out)), "\n")
	state := gitState{stamps: map[string]uint64{}}
	if len(files) > len(ours) {
		state.head, files = files[len(files)-1], files[:len(files)-1]
	}
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	out, err = repo.Run(ctx, "config", "--path", "--default", filepath.Join(settings, "ignore"), "core.excludesFile")
	if err != nil {
		return gitState{}, err
	}
	for _, file := range append(files, strings.TrimSpace(string(out)), filepath.Join(home, ".gitconfig"), filepath.Join(settings, "config")) {
		if !filepath.IsAbs(file) {
			file = filepath.Join(repo.Root, file)
		}
		state.stamps[file] = StampOf(file, start)
	}
	return state, nil
}

func (g gitState) changed() bool {
	for file, stamp := range g.stamps {
		if stamp == Unsettled || stamp != StampOf(file, time.Now()) {
			return true
		}
	}
	return false
}
