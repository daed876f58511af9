package index

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"aocitray/backend/platform/lazy"
)

// A volume is one of aoci's files of entries. Each line is an entry, under a heading that names its folder.

var (
	// A name may itself hold brackets, as in "[id].tsx", so the tags are the pair before the colon.
	entryStart = lazy.Regexp(`^(.+?)\[[^\[\]]*\]:`)
	// People may put a note in parentheses after a heading's folder.
	headingNote = lazy.Regexp(`\s*[(（][^/]*$`)
)

// section is a "===heading===" line and the entries below it.
type section struct {
	heading string
	lines   []*line
}

type line struct {
	name, text string
	// path is the file that it names in folder, as it was last asked for.
	folder, path string
}

// pathIn returns "" for a name that leads out of the repository.
func (l *line) pathIn(folder string) string {
	if l.path != "" && l.folder == folder {
		return l.path
	}
	file := path.Join(folder, l.name)
	if !fs.ValidPath(file) {
		return ""
	}
	l.folder, l.path = folder, file
	return file
}

// isComment is also true for the entry of a file whose name begins with "#".
func (l *line) isComment() bool { return strings.HasPrefix(l.name, "#") }

// volumeReader gives the lines of volumes their paths. It remembers what it has worked out, so that
// the next version of a volume, which shares nearly every line, is quick to read.
type volumeReader struct {
	// lines holds each line by its text. One that is no entry has no name.
	lines map[string]*line
	// folders holds the folder of each heading under which a known file was found.
	folders map[string]string
	// votes counts, for each root, the lines that name a known file under it.
	votes map[string]int
}

func newVolumeReader() *volumeReader {
	return &volumeReader{lines: map[string]*line{}, folders: map[string]string{}, votes: map[string]int{}}
}

func (v *volumeReader) sections(volume []byte) []section {
	var sections []section
	for text := range bytes.Lines(volume) {
		text = bytes.TrimSpace(text)
		if bytes.HasPrefix(text, []byte("===")) && bytes.HasSuffix(text, []byte("===")) {
			sections = append(sections, section{heading: string(bytes.Trim(text, "= \t"))})
			continue
		}
		l := v.line(text)
		if l.name != "" && len(sections) > 0 {
			current := &sections[len(sections)-1]
			current.lines = append(current.lines, l)
		}
	}
	return sections
}

func (v *volumeReader) line(text []byte) *line {
	l, isKnown := v.lines[string(text)]
	if isKnown {
		return l
	}
	l = &line{text: string(text)}
	if match := entryStart().FindStringSubmatch(l.text); match != nil {
		l.name = strings.TrimSpace(match[1])
	}
	v.lines[l.text] = l
	return l
}

func (v *volumeReader) tableEntries(volume []byte) []Entry {
	const scheme = "database://"
	var entries []Entry
	for _, s := range v.sections(volume) {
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
func (v *volumeReader) fileEntries(volume []byte, known func(file string) bool) []Entry {
	sections := v.sections(volume)
	readings := make([][]reading, len(sections))
	for i, s := range sections {
		if _, isPlaced := v.folders[s.heading]; isPlaced {
			continue
		}
		readings[i] = s.readings(known)
		for _, r := range readings[i] {
			v.votes[r.root] += r.knownFiles
		}
	}
	entries := make([]Entry, 0, bytes.Count(volume, []byte("\n")))
	for i, s := range sections {
		folder, found := v.folderOf(s.heading, readings[i])
		if !found {
			continue
		}
		for _, l := range s.lines {
			file := l.pathIn(folder)
			if file != "" && (!l.isComment() || known(file)) {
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

// folderOf chooses among a heading's readings. It prefers one under which the section's own files
// are known, and then the root with the most votes.
func (v *volumeReader) folderOf(heading string, readings []reading) (folder string, found bool) {
	if folder, isPlaced := v.folders[heading]; isPlaced {
		return folder, true
	}
	fitting := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return r.knownFiles == 0 })
	if len(fitting) > 0 {
		readings = fitting
	}
	most := 0
	for _, r := range readings {
		if v.votes[r.root] > most {
			folder, most = r.folder, v.votes[r.root]
		}
	}
	// Without a known file it is only a guess, which a later version may put right.
	if len(fitting) > 0 {
		v.folders[heading] = folder
	}
	return folder, most > 0
}
