package attach

import (
	"context"
	"errors"
	"path/filepath"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

func resolve(typed string) string { return paths.Resolve(paths.ExpandHome(typed)) }

// open is git.Open, but tells a folder of projects from a project that Git does not track yet.
func open(ctx context.Context, path string) (git.Repo, error) {
	repo, err := git.Open(ctx, path)
	if fault.Code(err) != fault.GitNotRepository {
		return repo, err
	}
	if roots := RepositoriesIn(path); len(roots) > 1 {
		return repo, fault.New("folder_of_repositories", "path", resolve(path), "count", len(roots), "example", roots[0])
	}
	return repo, err
}

// RepositoriesIn lists the repositories that a plain folder holds.
func RepositoriesIn(folder string) []string { return git.RepositoriesIn(resolve(folder)) }

// subfolderOf names the folder that was chosen inside a repository, or gives "" for its top.
func subfolderOf(repo git.Repo, chosen string) string {
	folder := resolve(chosen)
	if !paths.IsDir(folder) {
		folder = filepath.Dir(folder)
	}
	inside, err := filepath.Rel(repo.Root, folder)
	if err != nil || inside == "." {
		return ""
	}
	return filepath.ToSlash(inside)
}

// StartTracking makes a plain folder a Git repository. It commits nothing.
func StartTracking(ctx context.Context, folder string) error {
	_, err := open(ctx, folder)
	if fault.Code(err) != fault.GitNotRepository {
		return err
	}
	root := resolve(folder)
	if err := refuseHome(root); err != nil {
		return err
	}
	return git.Init(ctx, root)
}

// Trust tells Git to accept the one repository that path lies in, although another account owns it.
func (s *Service) Trust(ctx context.Context, path string) error {
	_, err := git.Open(ctx, path)
	if fault.Code(err) != fault.GitOwnership {
		return err
	}
	root := fault.From(err).Args["path"]
	if err := s.store.Record(store.Change{Kind: store.ChangeGitTrust, Target: root}); err != nil {
		return err
	}
	return git.Trust(ctx, root)
}

// WithdrawTrust takes back every Trust.
func (s *Service) WithdrawTrust(ctx context.Context) error {
	changes, err := s.store.Changes.Read()
	for _, change := range changes.OfKind(store.ChangeGitTrust) {
		failure := git.Distrust(ctx, change.Target)
		if failure == nil {
			failure = s.store.Forget(change)
		}
		err = errors.Join(err, failure)
	}
	return err
}
