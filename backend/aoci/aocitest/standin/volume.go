package main

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A volume holds entries, a line each, in sections whose headers name a folder or a namespace.

const (
	codeMark     = "#AOCI-CODE-VOLUME: 1\n"
	databaseMark = "#AOCI-DATABASE-VOLUME: 1\n"
	codePrefix   = "code:"
	tablePrefix  = "database://"
)

// entryName is the text before a line's tag, or "" for a line that is no entry. It may hold brackets of its own.
func entryName(line string) string {
	before, _, found := strings.Cut(line, "]: F:")
	if !found {
		return ""
	}
	return before[:max(strings.LastIndex(before, "["), 0)]
}

// described lists the files or the tables that have an entry, without the prefix of their references.
func (s *state) described(prefix string) (names []string) {
	for _, ref := range sorted(s.entries) {
		name, found := strings.CutPrefix(ref, prefix)
		if found {
			names = append(names, name)
		}
	}
	return names
}

var fromFirstGap = regexp.MustCompile(`/?[ =(（].*|/$`)

// shortRoot begins the header of every folder but the top one. It is the root as aoci reads it
// back, which is up to its first space, equals sign or bracket.
func (s *state) shortRoot() string { return fromFirstGap.ReplaceAllString(s.root, "") + "/" }

func (s *state) readVolumes() {
	s.root = filepath.ToSlash(inRepo(".")) + "/"
	_, firstSection, found := strings.Cut(read(codeFile), "\n===")
	if found {
		s.root, _, _ = strings.Cut(firstSection, "===\n")
	}
	s.entries = map[string]string{}
	section := ""
	for line := range strings.SplitSeq(read(codeFile)+read(databaseFile), "\n") {
		header := strings.Trim(line, "=")
		_, namespace, ofTables := strings.Cut(header, tablePrefix)
		switch {
		case entryName(line) != "":
			s.entries[section+entryName(line)] = line
		case !strings.HasPrefix(line, "==="):
		case ofTables:
			section = tablePrefix + namespace
		case header == s.root:
			section = codePrefix
		default:
			section = codePrefix + strings.TrimPrefix(header, s.shortRoot())
		}
	}
}

// formatVolumes returns the text that the entries give each volume.
func (s *state) formatVolumes() map[string]string {
	code := codeMark + "\n===" + s.root + "===\n"
	code += s.formatSections(codePrefix, func(folder string) string { return s.shortRoot() + folder })
	if !has(databaseFile) {
		return map[string]string{codeFile: code}
	}
	tables := s.formatSections(tablePrefix, func(namespace string) string { return namespace + tablePrefix + namespace })
	return map[string]string{codeFile: code, databaseFile: databaseMark + tables}
}

// formatSections groups entries by folder. Those of the top folder come first, with no header.
func (s *state) formatSections(prefix string, header func(folder string) string) string {
	sections := map[string][]string{}
	for _, name := range s.described(prefix) {
		folder, _ := path.Split(name)
		sections[folder] = append(sections[folder], s.entries[prefix+name]+"\n")
	}
	var text strings.Builder
	for _, folder := range sorted(sections) {
		if folder != "" {
			text.WriteString("\n===" + header(folder) + "===\n")
		}
		text.WriteString(strings.Join(sections[folder], ""))
	}
	return text.String()
}

// writeVolumes also enters them in the state's baseline, which is not saved yet.
func (s *state) writeVolumes(texts map[string]string) {
	for name, text := range texts {
		write(name, text)
		s.base.Files[name] = fingerprintOf(name)
	}
}
