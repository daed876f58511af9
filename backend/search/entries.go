package search

import (
	"path"
	"regexp"
	"strings"
)

// aoci's index stops fitting a model long before this.
const maxEntriesSize = 32 << 20

var (
	entryStart  = regexp.MustCompile(`^(.+?)\[[^\[\]]*\]:`)
	sectionNote = regexp.MustCompile(`\s*[(（][^/]*$`)
)

type section struct {
	// folder is absolute on the machine that wrote it, and ends with a slash.
	folder string
	lines  map[string]string
}

// readEntries maps files to their lines in an aoci index. A section's header holds the path
// that its folder had on some machine, so the root is taken to be the prefix under which most
// entries name a file that exists.
func readEntries(text string, exists func(file string) bool) map[string]string {
	sections := readSections(text)
	votes := map[string]int{}
	for _, s := range sections {
		for _, root := range s.roots() {
			for name := range s.lines {
				if exists(path.Join(s.folder[len(root):], name)) {
					votes[root]++
				}
			}
		}
	}
	entries := map[string]string{}
	for _, s := range sections {
		best := ""
		for _, root := range s.roots() {
			if votes[root] > votes[best] {
				best = root
			}
		}
		for name, line := range s.lines {
			if file := path.Join(s.folder[len(best):], name); best != "" && exists(file) {
				entries[file] = line
			}
		}
	}
	return entries
}

// roots lists the prefixes of the folder that could be the repository, shortest first.
func (s section) roots() []string {
	const maxDepth = 64
	var roots []string
	for i := 0; i < len(s.folder) && len(roots) < maxDepth; i++ {
		if s.folder[i] == '/' {
			roots = append(roots, s.folder[:i+1])
		}
	}
	return roots
}

func readSections(text string) []section {
	var sections []section
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "===") && strings.HasSuffix(line, "===") {
			s := section{lines: map[string]string{}}
			if _, folder, found := strings.Cut(strings.ReplaceAll(strings.Trim(line, "= \t"), `\`, "/"), "/"); found {
				s.folder = strings.TrimSuffix("/"+sectionNote.ReplaceAllString(folder, ""), "/") + "/"
			}
			sections = append(sections, s)
		} else if len(sections) > 0 && !strings.HasPrefix(line, "#") {
			if match := entryStart.FindStringSubmatch(line); match != nil {
				sections[len(sections)-1].lines[strings.TrimSpace(match[1])] = line
			}
		}
	}
	return sections
}

// entryMeaning drops the name, the tags and the list of related files, which describe other things.
func entryMeaning(entry string) string {
	var meaning strings.Builder
	for part := range strings.SplitSeq(entry[len(entryStart.FindString(entry)):], " | ") {
		if !strings.HasPrefix(part, "R:") {
			meaning.WriteString(part + "\n")
		}
	}
	return meaning.String()
}
