package main

import (
	"context"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"aocitray/backend/platform/proc"
)

// The roles of a file. Tests are observed: they are hashed, but get no entry.
const (
	indexed  = "index"
	observed = "observe"
	excluded = "exclude"
)

var (
	testFile = regexp.MustCompile(`_test\.(go|py|sh)$|\.(test|spec)\.[jt]sx?$|(^|/)(tests/|test_[^/]+\.py$)`)
	// unsafeFile matches secrets and build output, which no rule brings into the scope.
	unsafeFile = regexp.MustCompile(`(^|/)\.env$|\.(log|pem|bak)$|\.backup\.|(^|/)(node_modules|vendor|dist|build|target|coverage|tmp)/`)
)

// git returns what Git printed, cut at every NUL. Without Git, as under Wine, every file seems to be gone.
func git(args ...string) []string {
	result, _ := proc.Run(context.Background(), proc.Spec{Path: "git", Args: args, Dir: inRepo(".")})
	return strings.FieldsFunc(string(result.Stdout), func(c rune) bool { return c == 0 })
}

// listFiles asks Git, but aoci also takes a plain folder.
func listFiles() (names []string) {
	if has(".git") {
		return git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	}
	must(fs.WalkDir(os.DirFS(inRepo(".")), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return names
}

// roles remembers each file's role under each policy. Matching names is most of a large repository's cost.
var roles = map[[2]string]string{}

// inventory hashes every file in scope.
func (p policy) inventory() map[string]fingerprint {
	identity := digest(p)
	files := map[string]fingerprint{}
	for _, name := range listFiles() {
		key := [2]string{identity, name}
		if roles[key] == "" {
			roles[key] = p.role(name)
		}
		file := fingerprintOf(name)
		file.Role = roles[key]
		if file.SHA256 != "" && file.Role != excluded {
			files[name] = file
		}
	}
	return files
}

// role is decided by the last rule that matches, and else by what the name suggests.
func (p policy) role(name string) string {
	if strings.Contains("/"+name, "/.aoci/") || unsafeFile.MatchString(name) {
		return excluded
	}
	for _, rule := range slices.Backward(p.Rules) {
		if rule.Enabled && rule.matches(name) {
			return rule.Action
		}
	}
	if testFile.MatchString(name) {
		return observed
	}
	return indexed
}

type rule struct {
	ID      string `json:"rule_id"`
	Action  string `json:"action"`
	Pattern string `json:"pattern"`
	Kind    string `json:"pattern_kind"`
	Enabled bool   `json:"enabled"`
}

// wildcards turns the quoted form of each wildcard into a regular expression.
var wildcards = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)

func (r rule) matches(name string) bool {
	if r.Kind == "glob" {
		return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(r.Pattern)) + "$").MatchString(name)
	}
	return name == r.Pattern || r.Kind == "directory" && strings.HasPrefix(name, r.Pattern+"/")
}

type fingerprint struct {
	// Role is left out once a file's entry has been written.
	Role       string `json:"role,omitempty"`
	SHA256     string `json:"sha256"`
	Size       int    `json:"size,omitempty"`
	Normalized string `json:"normalized_sha256"`
	binary     bool
}

// hashed remembers each file by its name, size and time, so that a server stays quick in a large repository.
var hashed = map[[3]any]fingerprint{}

// fingerprintOf is empty for what is not a regular file, such as a link or a submodule.
func fingerprintOf(name string) fingerprint {
	info, err := os.Lstat(inRepo(name))
	if err != nil || !info.Mode().IsRegular() {
		return fingerprint{}
	}
	key := [3]any{name, info.Size(), info.ModTime()}
	file, known := hashed[key]
	if !known {
		content, _ := os.ReadFile(inRepo(name))
		text := string(content)
		file = fingerprint{SHA256: digest(text), Size: len(text), Normalized: digest(withLF(text))}
		file.binary = strings.Contains(text[:min(len(text), 8000)], "\x00")
	}
	// A file that has only just been saved could be saved again within the same tick of the clock.
	if time.Since(info.ModTime()) > time.Second {
		hashed[key] = file
	}
	return file
}
