package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/platform/proc"
)

// The roles of a file.
const (
	indexed  = "index"
	observed = "observe"
	excluded = "exclude"
)

var (
	errNoGit  = errors.New("safe_inventory_git_unavailable")
	testFile  = regexp.MustCompile(`(_test\.\w+|\.(test|spec)\.\w+)$|(^|/)(tests?/|__tests__/|test_[^/]+\.py$)`)
	sensitive = regexp.MustCompile(`(^|/)\.env$|\.(log|pem|bak)$|\.backup\.`)
)

func (r repo) git(args ...string) ([]string, error) {
	result, err := proc.Run(context.Background(), proc.Spec{Path: "git", Args: args, Dir: r.root})
	if err != nil || result.Exit > 1 {
		return nil, errNoGit
	}
	return strings.FieldsFunc(string(result.Stdout), func(c rune) bool { return c == 0 || c == '\n' }), nil
}

// list returns the files that are candidates. Tests count even when Git ignores them.
func (r repo) list() (names []string, err error) {
	if !r.has(".git") {
		err := fs.WalkDir(os.DirFS(r.root), ".", func(name string, _ fs.DirEntry, err error) error {
			names = append(names, name)
			return err
		})
		return names, err
	}
	if names, err = r.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"); err != nil {
		return nil, err
	}
	ignored, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	return append(names, slices.DeleteFunc(ignored, func(name string) bool { return !testFile.MatchString(name) })...), err
}

// inventory hashes every file in scope.
func (r repo) inventory(settings config) (map[string]fingerprint, error) {
	names, err := r.list()
	files := map[string]fingerprint{}
	for _, name := range names {
		info, err := os.Lstat(r.path(name))
		if role := settings.role(name); err == nil && info.Mode().IsRegular() && role != excluded {
			files[name] = r.fingerprint(name, role)
		}
	}
	return files, err
}

func (c config) unsafe(name string) bool {
	return sensitive.MatchString(name) || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool {
		return slices.Contains(c.ExcludeDirs, dir)
	})
}

func (c config) role(name string) string {
	if strings.HasPrefix(name, ".aoci/") || c.unsafe(name) {
		return excluded
	}
	for _, rule := range slices.Backward(c.Scope.Rules) {
		globbed, _ := path.Match(rule.Pattern, name)
		if rule.Enabled && (name == rule.Pattern || rule.Kind == "glob" && globbed ||
			rule.Kind == "directory" && strings.HasPrefix(name, strings.TrimSuffix(rule.Pattern, "/")+"/")) {
			return rule.Action
		}
	}
	if testFile.MatchString(name) {
		return observed
	}
	return indexed
}
