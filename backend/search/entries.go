package search

import (
	"strings"

	"aocitray/backend/index"
)

// readEntries returns the AOCI entries by path. Search works without them, so a fault gives none.
func readEntries(root string) map[string]index.Entry {
	files := index.At(root)
	if files.RefuseLinks() != nil {
		return nil
	}
	entries, _ := files.Entries()
	byPath := make(map[string]index.Entry, len(entries))
	for _, entry := range entries {
		byPath[entry.Path] = entry
	}
	return byPath
}

// entryMeaning drops the name, the tags and the list of related files, which describe other things.
func entryMeaning(entry index.Entry) string {
	var meaning strings.Builder
	for field := range strings.SplitSeq(entry.Fields(), " | ") {
		if !strings.HasPrefix(field, "R:") {
			meaning.WriteString(field + "\n")
		}
	}
	return meaning.String()
}
