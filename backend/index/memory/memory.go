// Package memory remembers entries by the content that they describe, so that none is paid for twice.
//
// A [Record] says that a file at some path, with some bytes, had some entry. Records come from two
// sides. A job saves each draft as the model writes it, and notes there if aoci refuses it. And
// [Memory.Learn] reads every index that it can find: in Git, in backups and in the work tree.
//
// The same bytes can have had several entries. Each is dated by its first sighting, and at one path
// a later entry retires the earlier ones. An old commit that is fetched today therefore cannot bring
// back an entry that someone has had rewritten.
//
// A memory is a file in the data folder to which lines are only added (file.go). There is one for
// each repository and [Dialect], shared by all clones and work trees (names.go). Nothing that
// happens in a repository can lose it, and all but the drafts can be learned again.
//
// Its lock is held only for a write, and no other lock is taken under it.
package memory

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/store"
)

// Record is one entry for one content of a file or table.
type Record struct {
	// Path is relative to the repository, or a table's "database://" name.
	Path string `json:"path"`
	// Content is the hash of a file's bytes with LF line ends, or of a table's definition.
	Content string `json:"content"`
	Entry   string `json:"entry"`
	// At is when the entry was written, or first seen.
	At time.Time `json:"at"`

	// The rest is known only of what a job wrote.
	Model string `json:"model,omitempty"`
	// Shape is the hash of the text without its white space.
	Shape string `json:"shape,omitempty"`
	// Absent lists the files that the entry names and that were not there when it was written.
	Absent []string `json:"absent,omitempty"`
	// Diffs counts the entries up to this one that were written without reading the file whole.
	Diffs int `json:"diffs,omitempty"`
	// Refusals counts the entries for this content that aoci has refused.
	Refusals int `json:"refusals,omitempty"`
	// Reason is set when aoci refused this very entry, and RefusedBy is that aoci's version.
	Reason    string `json:"reason,omitempty"`
	RefusedBy string `json:"refused_by,omitempty"`
}

// Memory is what was known of a repository when it was opened, and what it was told since.
// It is safe for concurrent use.
type Memory struct {
	store   *store.Store
	root    string
	dialect Dialect
	// file is the one to which it adds.
	file string

	mu sync.Mutex
	// byContent holds each content's records, oldest first.
	byContent map[string][]Record
	// byPath and byShape lead to contents.
	byPath, byShape map[string][]string
	// bookmarks says how far each clone has been read.
	bookmarks map[string]bookmark
}

// Find returns the entry for these bytes under this file's name: that of the path itself, or else
// the newest from another folder. Only the path's own can be one that aoci refused.
func (m *Memory) Find(file, content string) (Record, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	current := m.current(content)
	if own, exists := newest(current, func(r Record) bool { return r.Path == file }); exists {
		return own, true
	}
	return newest(current, func(r Record) bool { return r.Reason == "" && path.Base(r.Path) == path.Base(file) })
}

// Alike returns the newest entry for these bytes under any name, or else for the same text with
// other white space. It is a start for a writer, and must not be submitted as it is.
func (m *Memory) Alike(content, shape string) (Record, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, other := range slices.Backward(append(slices.Clone(m.byShape[shape]), content)) {
		if found, exists := newest(m.current(other), func(r Record) bool { return r.Reason == "" }); exists {
			return found, true
		}
	}
	return Record{}, false
}

// History returns the entries that a path has had, oldest first. Drafts are among them, unless aoci refused them.
func (m *Memory) History(file string) []Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	var history []Record
	for _, content := range m.byPath[file] {
		for _, r := range m.byContent[content] {
			if r.Path == file && r.Reason == "" && !isRewriteKey(content) {
				history = append(history, r)
			}
		}
	}
	slices.SortStableFunc(history, byTime)
	return history
}

// RewriteKey stands in for a content. A rewrite's draft waits under it until aoci has taken it, so
// that the old entry is still the one that is found for the content.
func RewriteKey(content, label string) string { return content + "+" + shortHash(label) }

func isRewriteKey(content string) bool { return strings.Contains(content, "+") }

// Save makes each record the newest for its path and content, and returns once that is on the disk.
func (m *Memory) Save(records ...Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var lines []line
	for _, r := range records {
		r.At = m.afterAll(r.Content, time.Now())
		m.add(r)
		lines = append(lines, line{Record: &r})
	}
	return m.write(lines)
}

// afterAll returns the time, or one just after the content's newest record if the clock is behind that.
func (m *Memory) afterAll(content string, at time.Time) time.Time {
	if records := m.byContent[content]; len(records) > 0 {
		return after(records[len(records)-1], at)
	}
	return at.UTC()
}

func after(earlier Record, at time.Time) time.Time {
	if at.After(earlier.At) {
		return at.UTC()
	}
	return earlier.At.Add(time.Nanosecond)
}

// add replaces any record of the same entry for the same path and content.
func (m *Memory) add(r Record) {
	records := slices.DeleteFunc(m.byContent[r.Content], func(old Record) bool { return old.Path == r.Path && old.Entry == r.Entry })
	records = append(records, r)
	slices.SortStableFunc(records, byTime)
	m.byContent[r.Content] = records
	if !slices.Contains(m.byPath[r.Path], r.Content) {
		m.byPath[r.Path] = append(m.byPath[r.Path], r.Content)
	}
	if r.Shape != "" && !isRewriteKey(r.Content) && !slices.Contains(m.byShape[r.Shape], r.Content) {
		m.byShape[r.Shape] = append(m.byShape[r.Shape], r.Content)
	}
}

// current returns a content's records that are not retired, oldest first. An entry that was
// replaced at one path is retired at all, unless it was chosen again there afterwards.
func (m *Memory) current(content string) []Record {
	records := m.byContent[content]
	latest := map[string]Record{}
	for _, r := range records {
		latest[r.Path] = r
	}
	retiredAt := map[string]time.Time{}
	for _, r := range records {
		if successor := latest[r.Path]; successor.Entry != r.Entry && successor.At.After(retiredAt[r.Entry]) {
			retiredAt[r.Entry] = successor.At
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(r Record) bool {
		return latest[r.Path].Entry != r.Entry || r.At.Before(retiredAt[r.Entry])
	})
}

func newest(records []Record, fits func(Record) bool) (Record, bool) {
	for _, r := range slices.Backward(records) {
		if fits(r) {
			return r, true
		}
	}
	return Record{}, false
}

func byTime(a, b Record) int { return a.At.Compare(b.At) }
