package brief

import (
	"cmp"
	"path"
	"slices"

	"aocitray/backend/atlas"
	"aocitray/backend/index"
	"aocitray/backend/platform/lazy"
)

// entry is one of the index's, with what decides its place in the brief.
type entry struct {
	atlas.Inspected
	importance string
	// mentions counts the entries in other folders that name this one as related. Neighbours are
	// not counted, or a vendored library that only names itself would lead the brief.
	mentions int
	isTool   bool
}

// Each team may have its own tag dictionary, so tools are known by a layer's words, not its symbol.
var toolLayer = lazy.Regexp(`(?i)tool|operations|devops|\bops\b|\bscripts?\b|工具|运维|脚本`)

// ranked returns the entries by importance. Among equals, those with more mentions come first.
func ranked(inspected []atlas.Inspected, dictionary index.Dictionary) []entry {
	entries := make([]entry, len(inspected))
	mentions := map[string]int{}
	for i, one := range inspected {
		parts := index.Entry{Path: one.Path, Text: one.Entry}.Parts()
		layer := dictionary.Spell(one.Path, parts.Tags).Layer
		entries[i] = entry{Inspected: one, importance: parts.Tags.Importance, isTool: toolLayer().MatchString(layer)}
		for _, related := range parts.Related {
			if path.Dir(related) != path.Dir(one.Path) {
				mentions[related]++
			}
		}
	}
	for i := range entries {
		entries[i].mentions = mentions[entries[i].Path]
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(b.importance, a.importance), cmp.Compare(b.mentions, a.mentions))
	})
	return entries
}

// line puts the folder before the entry, which begins with the file's name.
func (e entry) line() string {
	folder, _ := path.Split(e.Path)
	if e.Stale {
		return "(stale) " + plain(folder) + e.Entry
	}
	return plain(folder) + e.Entry
}

// listEntries writes those that fit, and returns the others.
func (p *page) listEntries(heading string, share int, entries []entry) (others []entry) {
	shown := p.list(heading, share, textsOf(entries, entry.line))
	for i, e := range entries {
		if !slices.Contains(shown, i) {
			others = append(others, e)
		}
	}
	return others
}

func pathsOf(entries []entry) []string {
	return textsOf(entries, func(e entry) string { return e.Path })
}
