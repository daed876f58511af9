package author

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/platform/version"
	"aocitray/backend/state"
)

// An entry is carried when it was written for the subject's text, but cannot be used word for word.
// The model then gets that entry and what has happened since, in place of the source.

const onlyWhiteSpace = "Only white space, masked values or the encoding changed."

// Older releases of aoci cannot remove an entry while another folder has the very same line.
const firstToRemoveTwins = "0.1.0-rc23"

func (w *work) takesTwins() bool { return version.Compare(w.program.Version, firstToRemoveTwins) >= 0 }

// needsCarrying reports whether an entry for the subject's bytes and name must go by the model all the same.
func (w *work) needsCarrying(s *subject, found memory.Record) bool {
	if s.rewriteKey != "" || found.Reason != "" {
		return false
	}
	return s.isCopy && found.Path != s.path || len(w.movedNames(found)) > 0
}

// tellCopiesApart keeps reuse from putting one line into the index twice, where aoci could then
// remove neither.
func (w *work) tellCopiesApart() {
	if w.takesTwins() {
		return
	}
	owners := map[string]string{}
	for file := range w.project.files {
		owners[w.entries[file]] = file
	}
	for _, s := range w.files {
		found, exists := w.memory.Find(s.path, s.content)
		if !exists {
			continue
		}
		if owner, isTaken := owners[found.Entry]; isTaken && owner != s.path {
			s.isCopy = true
			s.instruction = fmt.Sprintf("%s keeps the old entry, so word this one differently.\n", quote(owner))
		} else {
			owners[found.Entry] = s.path
		}
	}
}

// carryEntries finds an entry to start from for each subject that has none to reuse.
func (w *work) carryEntries() {
	for _, s := range w.subjects() {
		start, exists := w.memory.Find(s.path, s.content)
		if !exists || start.Reason != "" {
			start, exists = w.memory.Alike(s.content, shapeOf(s.text))
		}
		if exists {
			w.startFrom(s, start)
		}
	}
}

func (w *work) startFrom(s *subject, start memory.Record) {
	var happened []string
	if start.Path != s.path {
		happened = append(happened, fmt.Sprintf("The file was moved or copied here from %s.", quote(start.Path)))
	}
	if start.Content == s.content {
		happened = append(happened, "Its text is the same.")
	} else {
		happened = append(happened, onlyWhiteSpace)
	}
	for _, named := range w.movedNames(start) {
		happened = append(happened, fmt.Sprintf("%s is now %s.", quote(named), quote(w.moves.of(named))))
	}
	s.oldEntry = start.Entry
	s.diff = "(" + strings.Join(happened, " ") + ")"
	s.diffsInARow = start.Diffs
}

// shapeOf is the same for two texts that differ only in white space.
func shapeOf(text string) string {
	sum := sha256.New()
	for word := range strings.FieldsSeq(text) {
		sum.Write([]byte(word))
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// movedNames lists the files that an entry names and that have moved since it was written.
func (w *work) movedNames(r memory.Record) []string {
	return slices.DeleteFunc(w.absentNames(r.Entry), func(named string) bool {
		return slices.Contains(r.Absent, named) || w.moves.of(named) == ""
	})
}

// absentNames lists the related paths of an entry that are not files of the index.
func (w *work) absentNames(entry string) []string {
	related := index.Entry{Text: entry}.Parts().Related
	return slices.DeleteFunc(related, func(name string) bool {
		_, exists := w.project.files[name]
		return exists || state.IsTable(name)
	})
}

// moves tells where files that once had an entry have gone.
type moves struct {
	memory *memory.Memory
	// byContent lists the files of today, and newByName those among them that have no entry yet.
	byContent, newByName map[string][]string
}

func newMoves(m *memory.Memory, project codebase, wanted []*subject) moves {
	found := moves{memory: m, byContent: map[string][]string{}, newByName: map[string][]string{}}
	for _, file := range project.paths() {
		content := project.files[file].NormalizedSHA256
		found.byContent[content] = append(found.byContent[content], file)
	}
	for _, s := range wanted {
		if s.indexed == "" {
			found.newByName[s.name()] = append(found.newByName[s.name()], s.path)
		}
	}
	return found
}

// of returns the present path of a file that is gone from its old one, or "" if it was deleted.
func (m moves) of(old string) string {
	history := m.memory.History(old)
	var candidates []string
	for _, record := range history {
		candidates = append(candidates, m.byContent[record.Content]...)
	}
	if len(candidates) == 0 && len(history) > 0 {
		// It may have been edited as it moved.
		candidates = m.newByName[path.Base(old)]
	}
	if len(candidates) == 0 {
		return ""
	}
	// A folder that moves keeps the ends of its paths.
	return slices.MaxFunc(candidates, func(a, b string) int { return cmp.Compare(commonEnd(a, old), commonEnd(b, old)) })
}

func commonEnd(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}
