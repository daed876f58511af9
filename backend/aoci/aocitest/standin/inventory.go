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
	testFile  = regexp.MustCompile(`_test\.(go|py|sh)$|\.(test|spec)\.[jt]s$|\.test\.[jt]sx$|(^|/)(tests/|test_[^/]+\.py$)`)
	testData  = regexp.MustCompile(`(^|/)(testdata|fixtures|golden|snapshots)/|\.(golden|snap)$`)
	sensitive = regexp.MustCompile(`(^|/)\.env$|\.(log|pem|bak)$|\.backup\.`)
)

// git returns what Git printed, cut at every NUL.
func (r repo) git(args ...string) ([]string, error) {
	result, err := proc.Run(context.Background(), proc.Spec{Path: "git", Args: args, Dir: r.root})
	if err != nil || result.Exit > 1 {
		return nil, errNoGit
	}
	return strings.FieldsFunc(string(result.Stdout), func(c rune) bool { return c == 0 }), nil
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

// roles remembers each file's role under each policy. Matching names is most of a large repository's cost.
var roles = map[[2]string]string{}

// inventory hashes every file in scope.
func (r repo) inventory(settings config) (map[string]fingerprint, error) {
	names, err := r.list()
	policy := settings.policyIdentity()
	files := make(map[string]fingerprint, len(names))
	for _, name := range names {
		key := [2]string{policy, name}
		if roles[key] == "" {
			roles[key] = settings.role(name)
		}
		if roles[key] == excluded {
			continue
		}
		if file := r.fingerprint(name, roles[key]); file.SHA256 != "" {
			files[name] = file
		}
	}
	return files, err
}

func (c config) unsafe(name string) bool {
	return sensitive.MatchString(name) || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool {
		return slices.Contains(c.ExcludeDirs, dir)
	})
}

// role is decided by the last rule that matches, and else by what the name suggests.
func (c config) role(name string) string {
	if strings.Contains("/"+name, "/.aoci/") || c.unsafe(name) {
		return excluded
	}
	for _, rule := range slices.Backward(c.Scope.Rules) {
		if rule.Enabled && rule.matches(name) {
			return rule.Action
		}
	}
	if testData.MatchString(name) {
		return excluded
	}
	if testFile.MatchString(name) {
		return observed
	}
	return indexed
}

func (r rule) matches(name string) bool {
	switch r.Kind {
	case "glob":
		return globMatcher(r.Pattern).MatchString(name)
	case "directory":
		return name == r.Pattern || strings.HasPrefix(name, strings.TrimSuffix(r.Pattern, "/")+"/")
	}
	return name == r.Pattern
}

var (
	// wildcards turns the quoted form of each wildcard into a regular expression.
	wildcards    = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)
	globMatchers = map[string]*regexp.Regexp{}
)

func globMatcher(pattern string) *regexp.Regexp {
	if globMatchers[pattern] == nil {
		globMatchers[pattern] = regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	}
	return globMatchers[pattern]
}
