package scope

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"aocitray/backend/aoci"
)

// Other DSH plugins rewrite these after every turn, which would show as daily drift.
var churningFiles = []aoci.Rule{
	{ID: "dsh-milieu-state", Pattern: ".dsh-milieu", Kind: "directory"},
	{ID: "dsh-milieu-review-state", Pattern: "review/milieu-state.json", Kind: "file"},
	{ID: "dsh-milieu-review-page", Pattern: "review/STATE.md", Kind: "file"},
	{ID: "aen-evidence", Pattern: ".aen", Kind: "directory"},
}

func isChurning(file string) bool {
	return slices.ContainsFunc(churningFiles, func(rule aoci.Rule) bool { return covers([]string{rule.Pattern}, file) })
}

// aoci's patterns have no way to quote. It refuses wildcards and brackets in a plain name, takes a
// backslash for a separator, and trims the ends. In a glob, "?" can stand in for each of these.
var unquotable = regexp.MustCompile(`[*?\[\\]|^\s|\s$`)

// ruleFor returns the rule that leaves one file or one folder out.
func ruleFor(name string, isFile bool) aoci.Rule {
	rule := aoci.Rule{ID: fmt.Sprintf("left-out-%.4x", sha256.Sum256([]byte(name))), Pattern: name, Kind: "directory"}
	if isFile {
		rule.Kind = "file"
	}
	if !unquotable.MatchString(name) {
		return rule
	}
	rule.Pattern, rule.Kind = unquotable.ReplaceAllString(name, "?"), "glob"
	if !isFile {
		rule.Pattern += "/**"
	}
	return rule
}

// rulesFor takes a path that is not on disk for a folder.
func rulesFor(root string, names []string) []aoci.Rule {
	var rules []aoci.Rule
	for _, name := range names {
		info, err := os.Lstat(filepath.Join(root, filepath.FromSlash(name)))
		rules = append(rules, ruleFor(name, err == nil && !info.IsDir()))
	}
	return rules
}
