package scope

import (
	"path"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/source"
)

// aoci takes one rule for each start, and some releases take a second to start. So from this many
// files on, one rule covers them all. Such a rule also covers files that come later.
const manyFiles = 4

// generatedRules leaves out the generated files, and no other of all the repository's files.
func generatedRules(generated, all []string) []aoci.Rule {
	isGenerated := setOf(generated)
	// A group is a folder or a kind of name. One file that must stay spoils its groups.
	members, spoiled := map[aoci.Rule]int{}, map[aoci.Rule]bool{}
	for _, file := range all {
		for _, group := range groupsOf(file) {
			members[group]++
			spoiled[group] = spoiled[group] || !isGenerated[file]
		}
	}
	var rules []aoci.Rule
	for _, file := range generated {
		rule := ruleFor(file, true)
		for _, group := range groupsOf(file) {
			if members[group] >= manyFiles && !spoiled[group] {
				rule = group
				break
			}
		}
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// groupsOf lists the rules that would cover a file along with others, the widest first.
func groupsOf(file string) []aoci.Rule {
	var groups []aoci.Rule
	if ending := generatedEnding(path.Base(file)); ending != "" {
		pattern := "**/*" + ending
		groups = append(groups, aoci.Rule{ID: ruleID(pattern), Pattern: pattern, Kind: "glob"})
	}
	for _, folder := range foldersAbove(file) {
		groups = append(groups, ruleFor(folder, false))
	}
	return groups
}

// generatedEnding returns the shortest end of a name, such as ".pb.go", that marks any file as generated.
func generatedEnding(name string) string {
	for start := len(name) - 1; start >= 0; start-- {
		ending := name[start:]
		if !strings.ContainsAny(ending[:1], "._-") || unquotable().MatchString(ending) {
			continue
		}
		if source.Generated(source.File{Path: "any" + ending}) {
			return ending
		}
	}
	return ""
}

// foldersAbove lists the folders that hold a file, the outermost first.
func foldersAbove(file string) (folders []string) {
	for i, letter := range file {
		if letter == '/' {
			folders = append(folders, file[:i])
		}
	}
	return folders
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}
