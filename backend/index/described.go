package index

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"aocitray/backend/aoci"
)

// Described is an entry, with the content that it was written for.
type Described struct {
	Entry
	// Content is the hash of a file's bytes with LF line ends, or of a table's definition.
	Content string
	// Replaced is the entry that the version before had for the very same content, if another.
	Replaced string
}

// Content names the file's bytes, whatever its line ends.
func (b Baselined) Content() string { return cmp.Or(b.NormalizedSHA256, b.SHA256) }

// Described pairs the version's entries with what they describe, sorted by path.
func (v Version) Described() []Described { return NewSeries().Next(v) }

// Series reads one version after another. Neighbouring versions share nearly every line, so it
// parses a line only the first time that it meets it.
type Series struct {
	// records holds the baseline's files, by their text in the baseline.
	records map[string]baselineRecord
	volumes *volumeReader
	// latest is the version before, by path.
	latest map[string]Described
}

type baselineRecord struct{ path, content string }

// NewSeries returns a series that has seen no version.
func NewSeries() *Series {
	return &Series{records: map[string]baselineRecord{}, volumes: newVolumeReader()}
}

// Next returns what a version describes and the one before did not, sorted by path.
func (s *Series) Next(v Version) []Described {
	current := s.describe(v)
	var fresh []Described
	for name, now := range current {
		before := s.latest[name]
		if before == now {
			continue
		}
		if before.Content == now.Content {
			now.Replaced = before.Text
		}
		fresh = append(fresh, now)
	}
	s.latest = current
	slices.SortFunc(fresh, func(a, b Described) int { return strings.Compare(a.Path, b.Path) })
	return fresh
}

// describe takes nothing from a volume that is not the one that the baseline was saved with.
// After a merge by hand, its entries may be for other bytes than the baseline names.
func (s *Series) describe(v Version) map[string]Described {
	contents, otherKeys := s.readBaseline(plainText(v[aoci.BaselineFile]))
	described := make(map[string]Described, len(contents))
	add := func(entry Entry, content string) {
		if content != "" {
			described[entry.Path] = Described{Entry: entry, Content: content}
		}
	}
	code, tables := plainText(v[aoci.CodeFile]), plainText(v[aoci.DatabaseFile])
	if hashOf(code) == contents[aoci.CodeFile] {
		isBaselined := func(file string) bool { return contents[file] != "" }
		for _, entry := range s.volumes.fileEntries(code, isBaselined) {
			add(entry, contents[entry.Path])
		}
	}
	if hashOf(tables) == contents[aoci.DatabaseFile] {
		var bindings tableBindings
		_ = json.Unmarshal(otherKeys, &bindings) // Without them, no table is described.
		definitions := byTable(bindings.Tables.Entries)
		for _, entry := range s.volumes.tableEntries(tables) {
			add(entry, definitions[entry.Path])
		}
	}
	return described
}

// ContentOf names bytes as [Baselined.Content] does.
func ContentOf(data []byte) string { return hashOf(plainText(data)) }

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// plainText copies nothing unless there is a CR, which Git adds on some machines.
func plainText(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// readBaseline returns each file's content by path, and JSON that holds the baseline's other keys.
// It cuts aoci's own layout into one piece for each file, so that only new pieces need decoding.
func (s *Series) readBaseline(text []byte) (contents map[string]string, otherKeys []byte) {
	contents = make(map[string]string, len(s.latest))
	before, files, _ := bytes.Cut(text, []byte("\n  \"files\": {\n"))
	for len(files) > 0 {
		var recordText []byte
		recordText, files, _ = bytes.Cut(files, []byte("\n    }"))
		record, isValid := s.readRecord(bytes.TrimPrefix(recordText, []byte(",\n")))
		if !isValid {
			break
		}
		contents[record.path] = record.content
		if bytes.HasPrefix(files, []byte("\n  }")) {
			return contents, slices.Concat(before, []byte(`"files": {`), files)
		}
	}
	// This is not how aoci lays the file out. A formatter may have been over it.
	var baseline struct {
		Files map[string]Baselined `json:"files"`
	}
	text = asUTF8(text)
	clear(contents)
	if json.Unmarshal(text, &baseline) == nil {
		for name, file := range baseline.Files {
			contents[name] = file.Content()
		}
	}
	return contents, text
}

// readRecord reads one member of the baseline's "files", which lacks its closing brace.
func (s *Series) readRecord(text []byte) (record baselineRecord, isValid bool) {
	if record, isKnown := s.records[string(text)]; isKnown {
		return record, true
	}
	var files map[string]Baselined
	if json.Unmarshal(slices.Concat([]byte("{"), text, []byte("}}")), &files) != nil || len(files) != 1 {
		return record, false
	}
	for name, file := range files {
		record = baselineRecord{path: name, content: file.Content()}
	}
	s.records[string(text)] = record
	return record, true
}
