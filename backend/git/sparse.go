package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/paths"
)

// Hidden lists, sorted, the files that Git tracks but keeps off the disk, as a sparse checkout does.
// Given names, it looks only at those.
func (r Repo) Hidden(ctx context.Context, names ...string) ([]string, error) {
	tagged, err := r.List(ctx, append([]string{"ls-files", "-z", "-t", "--"}, names...)...)
	var hidden []string
	for _, line := range tagged {
		name, skipped := strings.CutPrefix(line, "S ")
		if skipped && !paths.Exists(filepath.Join(r.Root, name)) {
			hidden = append(hidden, name)
		}
	}
	slices.Sort(hidden)
	return hidden, err
}

// Unhide widens a sparse checkout by a folder and some files, all at the repository's top.
func (r Repo) Unhide(ctx context.Context, folder string, files ...string) error {
	cone, err := r.Run(ctx, "config", "--bool", "--default", "false", "core.sparseCheckoutCone")
	if err != nil {
		return err
	}
	// A cone is made of folders, and always holds the files at the top.
	patterns := []string{folder}
	if strings.TrimSpace(string(cone)) != "true" {
		patterns = []string{"/" + folder + "/"}
		for _, file := range files {
			patterns = append(patterns, "/"+file)
		}
	}
	_, err = r.Feed(ctx, []byte(strings.Join(patterns, "\n")+"\n"), "sparse-checkout", "add", "--stdin")
	return err
}
