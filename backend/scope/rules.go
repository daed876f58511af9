package scope

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/lazy"
)

// Other DSH plugins rewrite these after every turn, which would show as daily drift.
var churningFiles = []aoci.Rule{
	{ID: "dsh-milieu-state", Pattern: ".dsh-milieu", Kind: "directory"},
	{ID: "dsh-milieu-review-state", Pattern: "review/milieu-state.json", Kind: "file"},
	{ID: "dsh-milieu-review-page", Pattern: "review/STATE.md", Kind: "file"},
	{ID: "aen-evidence", Pattern: ".aen", Kind: "directory"},
}

func isChurning(file string) bool {
	return slices.ContainsFunc(churningFiles, func(rule aoci.Rule) bool { return index.IsUnder(file, rule.Pattern) })
}

// aoci's patterns have no way to quote. It refuses wildcards and brackets in a plain name, takes a
// backslash for a separator, and trims the ends. In a glob, "?" can stand in for each of these.
var unquotable = lazy.Regexp(`[*?\[\\]|^\s|\s$`)

func ruleID(name string) string { return fmt.Sprintf("left-out-%.4x", sha256.Sum256([]byte(name))) }

// ruleFor returns the rule that leaves one file or one folder out.
func ruleFor(name string, isFile bool) aoci.Rule {
	rule := aoci.Rule{ID: ruleID(name), Pattern: name, Kind: "directory"}
	if isFile {
		rule.Kind = "file"
	}
	if !unquotable().MatchString(name) {
		return rule
	}
	rule.Pattern, rule.Kind = unquotable().ReplaceAllString(name, "?"), "glob"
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

// policyAt reads the scope as it is written in the repository's configuration.
func policyAt(root string) (policy aoci.Policy, err error) {
	config, err := index.At(root).Config()
	if err != nil || config.Scope == nil {
		return policy, err
	}
	err = json.Unmarshal(config.Scope, &policy)
	return policy, err
}

// namedBy returns the rules that leave out just this file or folder, whoever wrote them.
func namedBy(policy aoci.Policy, name string) (rules []aoci.Rule) {
	asFile, asFolder := ruleFor(name, true), ruleFor(name, false)
	for _, rule := range policy.Rules {
		if rule.LeavesOut() && (rule.Pattern == asFile.Pattern || rule.Pattern == asFolder.Pattern) {
			rules = append(rules, rule.Rule)
		}
	}
	return rules
}

// isLeftOut reports whether a rule names the path, or a folder above it.
func isLeftOut(policy aoci.Policy, name string) bool {
	isNamed := func(name string) bool { return len(namedBy(policy, name)) > 0 }
	return isNamed(name) || slices.ContainsFunc(foldersAbove(name), isNamed)
}
