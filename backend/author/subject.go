package author

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/index/memory"
	"aocitray/backend/source"
	"aocitray/backend/state"
)

// subject is a file or a table that wants an entry, with all that the model is told of it.
type subject struct {
	// path is relative to the repository, or a table's "database://" name.
	path string
	// hash names the bytes that the entry will describe, and content the same with LF line ends.
	hash, content string
	text          string
	lines         int
	// usedBy and uses name other files in the index.
	usedBy, uses []string

	// indexed is the entry that the index has for it now, if any.
	indexed string
	// oldEntry is the entry that the model is to start from, if any.
	oldEntry string
	// diff says what changed since oldEntry. It is sent in place of text when it is not empty.
	diff string
	// diffsInARow counts the entries, this one included, that were written since the file was last read whole.
	diffsInARow int

	// instruction is what the model is asked for beyond the usual.
	instruction string
	// rewriteKey is set for a rewrite. The memory keeps its drafts under that, and not under content.
	rewriteKey string
	// isCopy is true when the entry that would be reused must stay another file's alone.
	isCopy bool

	// draft is the entry to submit.
	draft memory.Record
	// refused is the draft that aoci would not take, with its reason.
	refused *memory.Record
	// byteLimit is the most text to send. It shrinks when the model finds a request too long.
	byteLimit int
}

// draftKey is the content under which the memory keeps the subject's drafts.
func (s *subject) draftKey() string { return cmp.Or(s.rewriteKey, s.content) }

// mend has a refused draft sent back to the model. If that draft was also to be sent in place of the
// source, the source is sent after all.
func (s *subject) mend(refused memory.Record) {
	s.refused = &refused
	if s.oldEntry == refused.Entry {
		s.oldEntry, s.diff, s.diffsInARow = s.indexed, "", 0
	}
}

// name is what the subject's entry begins with.
func (s *subject) name() string {
	if state.IsTable(s.path) {
		_, _, table := aoci.TableRef(s.path).Parts()
		return table
	}
	return path.Base(s.path)
}

// codebase is the text files that an index covers. A packet names no file outside it.
type codebase struct {
	files map[string]source.File
	// byFolder lists the sorted paths in each folder.
	byFolder     map[string][]string
	usedBy, uses map[string][]string
}

func newCodebase(files []source.File) codebase {
	c := codebase{files: map[string]source.File{}, byFolder: map[string][]string{}, uses: map[string][]string{}}
	imports := map[string][]string{}
	for _, file := range files {
		if !file.NoEntry {
			c.files[file.Path] = file
			imports[file.Path] = source.Imports(file)
		}
	}
	c.usedBy = source.Importers(imports)
	for _, file := range c.paths() {
		folder := path.Dir(file)
		c.byFolder[folder] = append(c.byFolder[folder], file)
		for _, importer := range c.usedBy[file] {
			c.uses[importer] = append(c.uses[importer], file)
		}
	}
	return c
}

func (c codebase) paths() []string { return slices.Sorted(maps.Keys(c.files)) }

func (c codebase) subject(file string) *subject {
	return &subject{
		path:      file,
		hash:      c.files[file].SHA256,
		content:   c.files[file].NormalizedSHA256,
		text:      c.files[file].Text,
		lines:     c.files[file].Lines,
		usedBy:    c.usedBy[file],
		uses:      c.uses[file],
		byteLimit: packetBytes,
	}
}
