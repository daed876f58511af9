package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/fault"
)

// Trust adds one folder to the person's safe.directory list.
func Trust(ctx context.Context, root string) error {
	if filepath.Base(root) == "*" {
		// Git would read it as every folder beside this one.
		return fault.New("git_ownership", "path", root)
	}
	_, err := outside().Run(ctx, "config", "--global", "--fixed-value", "--replace-all", "safe.directory", safeName(root), safeName(root))
	return err
}

// Distrust undoes Trust.
func Distrust(ctx context.Context, root string) error {
	const notSet = 5
	result, err := outside().run(ctx, nil, "config", "--global", "--fixed-value", "--unset-all", "safe.directory", safeName(root))
	if err == nil && result.Exit != 0 && result.Exit != notSet {
		return outside().classify(result)
	}
	return err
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
