package main

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var entryLine = regexp.MustCompile(`^(.+?)\[[A-Z0-9.]+\]: F:.+ \| R:(.+) \| A:.+ \| S:.+$`)

// volume holds entries, a line each, in sections that are named after their folder.
type volume struct {
	mark string
	// prefix is what section names start with. For code it is the root where the index was
	// begun, which a clone keeps.
	prefix  string
	entries map[string]string
}

func (r repo) codeVolume() volume {
	text := r.text(codeFile)
	prefix := filepath.ToSlash(r.root) + "/"
	if _, rest, found := strings.Cut(text, "\n==="); found {
		prefix, _, _ = strings.Cut(rest, "===\n")
	}
	return parseVolume(text, codeMark, prefix)
}

func parseVolume(text, mark, prefix string) volume {
	v := volume{mark, prefix, map[string]string{}}
	folder := ""
	for line := range strings.SplitSeq(text, "\n") {
		if section, ok := strings.CutPrefix(line, "==="+prefix); ok {
			folder = strings.TrimSuffix(section, "===")
		} else if match := entryLine.FindStringSubmatch(line); match != nil {
			v.entries[folder+match[1]] = line
		}
	}
	return v
}

func (v volume) String() string {
	sections := map[string][]string{}
	if v.mark == codeMark {
		sections[""] = nil
	}
	for _, name := range sorted(v.entries) {
		folder, _ := path.Split(name)
		sections[folder] = append(sections[folder], v.entries[name]+"\n")
	}
	text := []string{v.mark}
	for _, folder := range sorted(sections) {
		text = append(text, "==="+v.prefix+folder+"===\n"+strings.Join(sections[folder], ""))
	}
	return strings.Join(text, "\n")
}

func init() {
	commands["remove-entry"] = func(c call) (any, error) { return c.removeEntry(cmp.Or(c.flag("path"), "?")) }
}

func (r repo) removeEntry(ref string) (any, error) {
	s, err := r.assess()
	if err != nil {
		return nil, err
	}
	if slices.Contains(s.targets("database_cognition_orphan"), ref) {
		delete(s.tables.entries, strings.TrimPrefix(ref, tablePrefix))
		delete(s.base.Tables, ref)
		return "Removed " + ref, r.saveWith(s.base, databaseFile, s.tables.String())
	}
	name, isCode := strings.CutPrefix(ref, "code:")
	if !isCode || s.code.entries[name] == "" || s.files[name].Role == indexed {
		return nil, refuse(3, "config", "[bad_args] %s is not the entry of a deleted file", ref)
	}
	delete(s.code.entries, name)
	delete(s.base.Files, name)
	return "Removed " + ref, r.saveWith(s.base, codeFile, s.code.String())
}
