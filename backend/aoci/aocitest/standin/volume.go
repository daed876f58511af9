package main

import (
	"path"
	"path/filepath"
	"strings"
)

// A volume holds entries, a line each, in sections whose headers name a folder or a namespace.

const (
	codeMark     = "#AOCI-CODE-VOLUME: 1\n"
	databaseMark = "#AOCI-DATABASE-VOLUME: 1\n"
	codePrefix   = "code:"
	tablePrefix  = "database://"
)

// eachEntry visits a volume's entries, each with the header of its section.
func eachEntry(text string, visit func(header, name, line string)) {
	header := ""
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "===") && strings.HasSuffix(line, "/===") {
			header = strings.TrimSuffix(strings.TrimPrefix(line, "==="), "===")
		} else if name, _, _, ok := splitName(line); ok {
			visit(header, name, line)
		}
	}
}

// formatVolume groups entries by folder. The given folders get a section even if it is empty.
func formatVolume(mark string, entries map[string]string, folders []string, header func(folder string) string) string {
	sections := map[string][]string{}
	for _, folder := range folders {
		sections[folder] = nil
	}
	for _, name := range sorted(entries) {
		folder, _ := path.Split(name)
		sections[folder] = append(sections[folder], entries[name]+"\n")
	}
	var text strings.Builder
	text.WriteString(mark)
	for _, folder := range sorted(sections) {
		text.WriteString("\n===" + header(folder) + "===\n")
		text.WriteString(strings.Join(sections[folder], ""))
	}
	return text.String()
}

// codeVolume holds the entries of files, by path.
type codeVolume struct {
	// root is where the index was begun, with a slash at its end. A clone keeps it.
	root    string
	entries map[string]string
}

// header names a folder's section. Only the first has the whole root: the others continue it as
// aoci reads it back, which is up to its first space, equals sign or bracket.
func (v codeVolume) header(folder string) string {
	cut := strings.IndexAny(v.root, " =(（")
	if folder == "" || cut < 0 {
		return v.root + folder
	}
	return strings.TrimSuffix(v.root[:cut], "/") + "/" + folder
}

func (r repo) codeVolume() codeVolume {
	text := r.text(codeFile)
	v := codeVolume{root: filepath.ToSlash(r.root) + "/", entries: map[string]string{}}
	if _, firstSection, found := strings.Cut(text, "\n==="); found {
		v.root, _, _ = strings.Cut(firstSection, "===\n")
	}
	const anyFolder = "folder/"
	beforeFolders := strings.TrimSuffix(v.header(anyFolder), anyFolder)
	eachEntry(text, func(header, name, line string) {
		folder := ""
		if header != v.root {
			folder = strings.TrimPrefix(header, beforeFolders)
		}
		v.entries[folder+name] = line
	})
	return v
}

func (v codeVolume) String() string {
	return formatVolume(codeMark, v.entries, []string{""}, v.header)
}

// parseTables returns the entries of tables, by reference.
func parseTables(text string) map[string]string {
	entries := map[string]string{}
	eachEntry(text, func(header, name, line string) {
		_, namespace, _ := strings.Cut(header, "/"+tablePrefix)
		entries[tablePrefix+namespace+name] = line
	})
	return entries
}

func formatTables(entries map[string]string) string {
	return formatVolume(databaseMark, entries, nil, func(namespace string) string {
		return strings.TrimPrefix(namespace, tablePrefix) + namespace
	})
}
