// Package atlas shows a project's index to its owner. It only reads, and starts no aoci, so it
// works with any version of aoci and with none.
//
// It answers in two steps, so that a screen can draw before the slow one is done:
//
//   - [Read] gives every entry in plain words, from the index's own files.
//   - [Inspect] looks at the project's files. It says which entries are out of date, and which
//     deserve a look. It goes by plain facts, and never judges what the model meant.
//
// Neither is a verdict on the project. Only "aoci check" gives one.
package atlas

import (
	"path"
	"strconv"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/paths"
	"aocitray/backend/state"
)

// PlainEntry is an entry in plain words. See [index.Parts] for its fields.
type PlainEntry struct {
	Tags index.Spelled `json:"tags"`
	// Rank is the importance from 1 to 9, and 0 where the tags cannot be read.
	Rank    int      `json:"rank"`
	Purpose string   `json:"purpose"`
	Related []string `json:"related,omitempty"`
	Offers  string   `json:"offers,omitempty"`
	Watch   string   `json:"watch,omitempty"`
}

// Item is a file or a table that has an entry.
type Item struct {
	Path string `json:"path"`
	// Size is the file's, in bytes, when its entry was written. It is 0 for a table.
	Size int64 `json:"size"`
	PlainEntry
}

// Read returns the index's items, sorted by path.
func Read(root string) ([]Item, error) {
	c, err := load(root)
	if err != nil {
		return nil, err
	}
	dictionary, err := c.files.Dictionary()
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(c.entries))
	for i, entry := range c.entries {
		reading := read(entry, dictionary)
		for n, name := range reading.Related {
			reading.Related[n] = c.resolve(entry.Path, name)
		}
		items[i] = Item{Path: entry.Path, Size: c.baseline[entry.Path].Size, PlainEntry: reading}
	}
	return items, nil
}

func read(entry index.Entry, dictionary index.Dictionary) PlainEntry {
	parts := entry.Parts()
	rank, _ := strconv.Atoi(parts.Tags.Importance)
	return PlainEntry{
		Tags: dictionary.Spell(entry.Path, parts.Tags), Rank: rank,
		Purpose: parts.Purpose, Related: parts.Related, Offers: parts.Offers, Watch: parts.Watch,
	}
}

// contents is an index as it was read at one moment.
type contents struct {
	root     string
	files    index.Files
	entries  []index.Entry
	baseline map[string]index.Baselined
	hasEntry map[string]bool
}

func load(root string) (*contents, error) {
	// Without this, a drive that is unplugged would look like an empty index.
	if !paths.IsDir(root) {
		return nil, fault.New(fault.FolderMissing, "path", root)
	}
	files := index.At(root)
	// The entries can be shown without a baseline. Their sizes and freshness are then unknown.
	baseline, _ := files.Baseline()
	entries, err := files.EntriesBy(baseline)
	if err != nil {
		return nil, err
	}
	hasEntry := make(map[string]bool, len(entries))
	for _, entry := range entries {
		hasEntry[entry.Path] = true
	}
	return &contents{root: root, files: files, entries: entries, baseline: baseline, hasEntry: hasEntry}, nil
}

// resolve gives the path of what an entry names. Older entries name a neighbour without its folder.
func (c *contents) resolve(from, name string) string {
	if c.hasEntry[name] || state.IsTable(name) {
		return name
	}
	if neighbour := path.Join(path.Dir(from), name); c.hasEntry[neighbour] {
		return neighbour
	}
	return name
}
