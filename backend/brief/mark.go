package brief

import (
	"encoding/json"
	"log/slog"

	"aocitray/backend/atlas"
	"aocitray/backend/index"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lazy"
)

const marksShelf = "marks"

// mark stands for the entries that a reader knows: the hash of each one's line, by path.
type mark map[string]string

func markOf(entries []atlas.Inspected) mark {
	m := make(mark, len(entries))
	for _, entry := range entries {
		m[entry.Path] = digest.Short(entry.Entry)
	}
	return m
}

// currentMark reads the index, and none of the project's files.
func currentMark(root string) (mark, error) {
	entries, err := index.At(root).Entries()
	m := make(mark, len(entries))
	for _, entry := range entries {
		m[entry.Path] = digest.Short(entry.Text)
	}
	return m, err
}

// hash depends on the entries alone, and not on line ends or on where the repository lies.
func (m mark) hash() string {
	sorted, _ := json.Marshal(m)
	return digest.Short(string(sorted))
}

// handOut keeps the mark, and returns its hash.
func (s Service) handOut(root string, m mark) string {
	hash := m.hash()
	s.keep(root, hash, m)
	return hash
}

// keep does not fail: DSH's sandbox may close our data folder, and the answer is still good.
func (s Service) keep(root, hash string, m mark) {
	if err := s.shelfOf(root, marksShelf).save(hash, m); err != nil {
		slog.Debug("could not keep an index's mark", "error", err)
	}
}

var (
	hashShape = lazy.Regexp(`^[0-9a-f]{16,64}$`)
	// aoci states this in the receipt of an overview, as JSON or as a plain line.
	overviewHash = lazy.Regexp(`index_sha256"?: ?"?([0-9a-f]{64})`)
)

func (s Service) markAt(root, hash string) (mark, bool) {
	if !hashShape().MatchString(hash) {
		return nil, false
	}
	return load[mark](s.shelfOf(root, marksShelf).path(hash))
}

// NoteOverview lets a reader of aoci's overview catch up from the hash that aoci stated in it.
func (s Service) NoteOverview(root, overview string) {
	stated := overviewHash().FindStringSubmatch(overview)
	if stated == nil {
		return
	}
	if now, err := currentMark(root); err == nil {
		s.keep(root, stated[1], now)
	}
}
