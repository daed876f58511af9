package attach

import (
	"context"
	"path/filepath"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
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
