package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
)

// Trust adds one folder to the person's safe.directory list, by its real name. That is what Git
// compares: for a mapped drive, the share and not the letter.
func Trust(ctx context.Context, root string) error {
	root = paths.Resolve(root)
	if filepath.Base(root) == "*" {
		// Git would read it as every folder beside this one.
		return fault.New(fault.GitOwnership, "path", root)
	}
	name := safeName(root)
	_, err := outside().Run(ctx, "config", "--global", "--fixed-value", "--replace-all", "safe.directory", name, name)
	return err
}

// Distrust undoes Trust. It also removes the folder as it is spelled here, which earlier releases wrote.
func Distrust(ctx context.Context, root string) error {
	const notSet = 5
	for _, spelling := range slices.Compact([]string{root, paths.Resolve(root)}) {
		result, err := outside().run(ctx, nil, "config", "--global", "--fixed-value", "--unset-all", "safe.directory", safeName(spelling))
		if err != nil {
			return err
		}
		if result.Exit != 0 && result.Exit != notSet {
			return outside().classify(result)
		}
	}
	return nil
}

// outside is a place to run Git in when no repository is meant.
func outside() Repo { return Repo{Root: os.TempDir()} }

// safeName spells a folder as safe.directory wants it. A network path needs the prefix.
func safeName(root string) string {
	name := filepath.ToSlash(root)
	if strings.HasPrefix(name, "//") {
		return "%(prefix)/" + name
	}
	return name
}
