package index

import (
	"slices"
	"strings"

	"aocitray/backend/aoci"
)

// Entry is what the model wrote about one file or table.
type Entry struct {
	// Path is relative to the repository, or a table's "database://" name.
	Path string
	// Text is the whole line: the name, the tags in brackets, and the fields.
	Text string
}

// Fields returns the line without its name and tags.
func (e Entry) Fields() string { return e.Text[len(entryStart().FindString(e.Text)):] }

// Entries returns the entries of files and of tables, sorted by path. Those of deleted files are
// among them. There are none before the first build.
func (f Files) Entries() ([]Entry, error) {
	baseline, _ := f.Baseline()
	return f.EntriesBy(baseline)
}

// EntriesBy is Entries for a caller who has read the baseline already.
func (f Files) EntriesBy(baseline map[string]Baselined) ([]Entry, error) {
	codeFile := aoci.CodeFile
	if f.Legacy() {
		codeFile = aoci.RootFile
	}
	code, err := f.text(codeFile)
	if err != nil {
		return nil, err
	}
	tables, err := f.text(aoci.DatabaseFile)
	if err != nil {
		return nil, err
	}
	// The baseline also knows deleted files. Without one that can be read, the disk has to do.
	known := func(file string) bool {
		if len(baseline) == 0 {
			return f.Has(file)
		}
		_, listed := baseline[file]
		return listed
	}
	reader := newVolumeReader()
	entries := append(reader.fileEntries(code, known), reader.tableEntries(tables)...)
	// Of several lines for one path, aoci goes by the last.
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Path == b.Path }), nil
}
