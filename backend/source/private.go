package source

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/atomicfile"
)

// privateFile lists the folders and files that the person has made private. It lies in Git's own
// folder, so it holds on every branch and in every linked work tree, and no pull can change it.
const privateFile = "info/aoci-tray-private.json"

// Private lists the repository's private paths, which are withheld as secrets are.
func Private(ctx context.Context, root string) ([]string, error) {
	file, err := locatePrivateFile(ctx, root)
	if err != nil {
		return nil, err
	}
	return readPrivate(file)
}

// SetPrivate replaces the list. Readers that are open follow it from their next look.
func SetPrivate(ctx context.Context, root string, names []string) error {
	file, err := locatePrivateFile(ctx, root)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return atomicfile.Remove(file)
	}
	encoded, err := json.MarshalIndent(names, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(file, append(encoded, '\n'), 0o644)
}

func locatePrivateFile(ctx context.Context, root string) (string, error) {
	out, err := git.Repo{Root: root}.Run(ctx, "rev-parse", "--git-path", privateFile)
	return fromRoot(root, strings.TrimSpace(string(out))), err
}

// fromRoot completes a path that Git may have given relative to the repository.
func fromRoot(root, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(root, file)
}

// readPrivate fails on a list that it cannot understand, so that nothing at all is read.
func readPrivate(file string) ([]string, error) {
	names := []string{}
	raw, err := atomicfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return names, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(plainLines(toUTF8(raw))), &names)
	}
	if err != nil {
		return nil, fault.Wrap(err, "private_unreadable", "path", file)
	}
	// A person who edits the list may write "a/", "./a" or "/a".
	for i, name := range names {
		names[i] = strings.TrimPrefix(path.Clean(filepath.ToSlash(name)), "/")
	}
	return names, nil
}

// isPrivate ignores case, since on Windows a folder answers to any spelling.
func (g gitState) isPrivate(file string) bool {
	return slices.ContainsFunc(g.private, func(name string) bool {
		return strings.HasPrefix(strings.ToLower(file)+"/", strings.ToLower(name)+"/")
	})
}
