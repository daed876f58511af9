package project

import (
	"bytes"
	"context"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const commitSubject = "Update the AOCI index"

func indexUncommitted(ctx context.Context, repo git.Repo) (bool, error) {
	if paths.IsDir(repo.Root) && !(disk{repo.Root}).has(".git") {
		// Git would answer for a repository further up.
		return false, fault.New("git_not_repository", "path", repo.Root)
	}
	changed, err := repo.List(ctx, append([]string{"status", "--porcelain", "-z", "--untracked-files=all", "--"}, aoci.IndexFiles()...)...)
	return len(changed) > 0, err
}

// NoticeCommit clears "uncommitted" when the person has committed the index in their own Git
// client, which changes no file that we watch.
func (s *Service) NoticeCommit(ctx context.Context, p store.Project, last state.Status) error {
	if !last.Uncommitted {
		return nil
	}
	if still, err := indexUncommitted(ctx, git.Repo{Root: p.Root}); still || err != nil {
		return nil // A check names whatever is wrong with Git.
	}
	return s.store.UpdateStatus(p.Slug, func(status *state.Status) { status.Uncommitted = status.Uncommitted && status.RunID != last.RunID })
}

// SaveToGit commits aoci's files and nothing else. Other staged work stays staged, and nothing is pushed.
func (s *Service) SaveToGit(ctx context.Context, p store.Project) error {
	return s.holding(ctx, p.Root, func() error {
		repo := git.Repo{Root: p.Root}
		status, _, err := s.checkBeforeMending(ctx, p)
		if err != nil || !status.Uncommitted {
			return err
		}
		if _, err := repo.Run(ctx, "var", "GIT_AUTHOR_IDENT"); err != nil {
			return fault.New("git_identity")
		}
		if repo.Detached(ctx) {
			return fault.New("git_detached")
		}
		// Once begun it finishes: a killed git leaves its lock behind.
		if err := commitOnly(context.WithoutCancel(ctx), repo, filesToCommit(ctx, repo)); err != nil {
			return err
		}
		return s.store.UpdateStatus(p.Slug, func(status *state.Status) { status.Uncommitted = false })
	})
}

// filesToCommit takes the two files that aoci shares with the person only if they hold nothing new of theirs.
func filesToCommit(ctx context.Context, repo git.Repo) []string {
	d := disk{repo.Root}
	files := aoci.IndexFiles()
	if string(d.read(attributesFile)) == attributes {
		files = append(files, attributesFile)
	}
	committed, _ := repo.Run(ctx, "cat-file", "blob", "HEAD:"+aoci.AgentsFile)
	theirs := func(agents []byte) [][]byte { return bytes.Fields(withoutAociBlock(agents)) }
	if slices.EqualFunc(theirs(committed), theirs(d.read(aoci.AgentsFile)), bytes.Equal) {
		files = append(files, aoci.AgentsFile)
	}
	ignored, _ := repo.Ignored(ctx, []string{attributesFile, aoci.AgentsFile})
	// A file that the index no longer has is part of this version too.
	inHead, _ := repo.List(ctx, append([]string{"ls-tree", "-z", "-r", "--name-only", "HEAD", "--"}, aoci.IndexFiles()...)...)
	return slices.DeleteFunc(files, func(name string) bool {
		return slices.Contains(ignored, name) || !d.has(name) && !slices.Contains(inHead, name)
	})
}

func commitOnly(ctx context.Context, repo git.Repo, files []string) error {
	untracked, err := repo.List(ctx, append([]string{"ls-files", "-z", "--others", "--"}, files...)...)
	if err != nil {
		return err
	}
	if _, err := repo.Run(ctx, append([]string{"add", "--force", "--intent-to-add", "--"}, untracked...)...); err != nil {
		return err
	}
	_, err = repo.Run(ctx, append([]string{"commit", "--quiet", "--only", "--message", commitSubject, "--"}, files...)...)
	if err != nil && len(untracked) > 0 {
		_, _ = repo.Run(ctx, append([]string{"rm", "--quiet", "--cached", "--force", "--"}, untracked...)...)
	}
	return err
}
