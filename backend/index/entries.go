package index

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/lazy"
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
	entries := append(fileEntries(string(code), known), tableEntries(string(tables))...)
	// Of several lines for one path, aoci goes by the last.
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Path == b.Path }), nil
}

var (
	// A name may itself hold brackets, as in "[id].tsx", so the tags are the pair before the colon.
	entryStart = lazy.Regexp(`^(.+?)\[[^\[\]]*\]:`)
	// People may put a note in parentheses after a heading's folder.
	headingNote = lazy.Regexp(`\s*[(（][^/]*$`)
)

// section is a "===heading===" line and the entries below it.
type section struct {
	heading string
	lines   []line
}

type line struct{ name, text string }

// isComment is also true for the entry of a file whose name begins with "#".
func (l line) isComment() bool { return strings.HasPrefix(l.name, "#") }

func sectionsOf(volume string) []section {
	var sections []section
	for text := range strings.Lines(volume) {
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "===") && strings.HasSuffix(text, "===") {
			sections = append(sections, section{heading: strings.Trim(text, "= \t")})
			continue
		}
		match := entryStart().FindStringSubmatch(text)
		if match != nil && len(sections) > 0 {
			current := &sections[len(sections)-1]
			current.lines = append(current.lines, line{name: strings.TrimSpace(match[1]), text: text})
		}
	}
	return sections
}

func tableEntries(volume string) []Entry {
	const scheme = "database://"
	var entries []Entry
	for _, s := range sectionsOf(volume) {
		_, namespace, found := strings.Cut(s.heading, scheme)
		for _, l := range s.lines {
			if found && !l.isComment() {
				entries = append(entries, Entry{Path: scheme + path.Join(namespace, l.name), Text: l.text})
			}
		}
	}
	return entries
}

// fileEntries gives each line of a code volume its path.
//
// A heading holds the absolute path that its folder had on some machine, and one volume can mix
// several machines' roots. So every prefix of a heading is tried as the root, and gets a vote for
// each line that then names a known file.
func fileEntries(volume string, known func(file string) bool) []Entry {
	sections := sectionsOf(volume)
	readings := make([][]reading, len(sections))
	votes := map[string]int{}
	for i, s := range sections {
		readings[i] = s.readings(known)
		for _, r := range readings[i] {
			votes[r.root] += r.knownFiles
		}
	}
	var entries []Entry
	for i, s := range sections {
		best, found := likeliest(readings[i], votes)
		if !found {
			continue
		}
		for _, l := range s.lines {
			file := path.Join(best.folder, l.name)
			if fs.ValidPath(file) && (!l.isComment() || known(file)) {
				entries = append(entries, Entry{Path: file, Text: l.text})
			}
		}
	}
	return entries
}

// reading is one way to split a heading into a root and a folder of the repository.
type reading struct {
	root, folder string
	// knownFiles counts the section's lines that name a known file when it is read this way.
	knownFiles int
}

// readings lists the splits of a heading, shortest root first. A heading without a path has none.
func (s section) readings(known func(file string) bool) []reading {
	const maxDepth = 64
	_, absolute, hasPath := strings.Cut(strings.ReplaceAll(s.heading, `\`, "/"), "/")
	if !hasPath {
		return nil
	}
	absolute = strings.TrimSuffix("/"+headingNote().ReplaceAllString(absolute, ""), "/") + "/"

	var readings []reading
	for i := 0; i < len(absolute) && len(readings) < maxDepth; i++ {
		if absolute[i] != '/' {
			continue
		}
		r := reading{root: absolute[:i+1], folder: absolute[i+1:]}
		for _, l := range s.lines {
			if known(path.Join(r.folder, l.name)) {
				r.knownFiles++
			}
		}
		readings = append(readings, r)
	}
	return readings
}

// likeliest prefers a reading under which the section's own files are known, and then the root
// with the most votes in the whole volume.
func likeliest(readings []reading, votes map[string]int) (best reading, found bool) {
	fitting := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return r.knownFiles == 0 })
	if len(fitting) > 0 {
		readings = fitting
	}
	most := 0
	for _, r := range readings {
		if votes[r.root] > most {
			best, most = r, votes[r.root]
		}
	}
	return best, most > 0
}
