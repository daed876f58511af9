package job

import (
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/source"
)

// closedPaths lists the files and folders that no entry describes and that may hold secrets.
// The person agreed to send source files, and these are none.
func closedPaths(ctx context.Context, repo git.Repo) ([]string, error) {
	ignored, err := repo.IgnoredTree(ctx)
	if err != nil {
		return nil, err
	}
	files, err := repo.Files(ctx)
	closed := slices.Concat([]string{".git"}, ignored, slices.DeleteFunc(files, func(file string) bool { return source.WithheldByName(file) == "" }))
	// Table entries are written from the evidence in aoci's folder.
	return slices.DeleteFunc(closed, func(name string) bool { return strings.HasPrefix(name, aoci.StateDir+"/") }), err
}
