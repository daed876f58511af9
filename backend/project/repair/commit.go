package repair

import (
	"context"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/project/setup"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const commitSubject = "Update the AOCI index"

// SaveToGit commits aoci's files and nothing else. Other staged work stays staged, and nothing is pushed.
func (s *Service) SaveToGit(ctx context.Context, p store.Project) error {
	return s.checks.Hold(ctx, p.Root, func() error {
		repo := git.Repo{Root: p.Root}
		now, err := s.checkAtRest(ctx, p)
		if err != nil || !now.Status.Uncommitted {
			return err
		}
		if _, err := repo.Run(ctx, "var", "GIT_AUTHOR_IDENT"); err != nil {
			return fault.New("git_identity")
		}
		if repo.Detached(ctx) {
			return fault.New("git_detached")
		}
		// The gate keeps an agent's write from falling between the index and its baseline.
		err = s.gate.Hold(ctx, p.Root, func() error {
			// Once begun it finishes: a killed git leaves its lock behind.
			return commitOnly(context.WithoutCancel(ctx), repo, filesToCommit(ctx, repo))
		})
		if err != nil {
			return err
		}
		return s.store.UpdateStatus(p.Slug, func(status *state.Status) { status.Uncommitted = false })
	})
}

// filesToCommit takes the two files that aoci shares with the person only if they hold nothing new of theirs.
func filesToCommit(ctx context.Context, repo git.Repo) []string {
	files := index.At(repo.Root)
	names := aoci.IndexFiles()
	if string(files.Bytes(setup.AttributesFile)) == setup.Attributes {
		names = append(names, setup.AttributesFile)
	}
	committed, _ := repo.Run(ctx, "cat-file", "blob", "HEAD:"+aoci.AgentsFile)
	if setup.SameOwnText(committed, files.Bytes(aoci.AgentsFile)) {
		names = append(names, aoci.AgentsFile)
	}
	ignored, _ := repo.Ignored(ctx, []string{setup.AttributesFile, aoci.AgentsFile})
	// A file that the index no longer has is part of this version too.
	inHead, _ := files.NamesAt(ctx, "HEAD")
	return slices.DeleteFunc(names, func(name string) bool {
		exists := files.Has(name) || slices.Contains(inHead, name)
		return !exists || slices.Contains(ignored, name)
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
