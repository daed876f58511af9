package brief

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"aocitray/backend/atlas"
	"aocitray/backend/fault"
)

// Together these stay under the 50,000 bytes at which DSH cuts a result.
const (
	changesBytes = 32_000
	staleBytes   = 8_000
)

// CatchUp is what a reader of an earlier index lacks.
type CatchUp struct {
	// Entries were written since. Removed are the paths that no longer have one.
	Entries []Written `json:"entries"`
	Removed []string  `json:"removed"`
	// Stale are the files and tables that differ now from what their entries describe.
	Stale     []string `json:"stale"`
	MoreStale int      `json:"more_stale,omitempty"`
	// More counts the entries and removals that did not fit. Asking again from Index gives the next.
	More int `json:"more,omitempty"`
	// Index stands for what the reader knows after this answer.
	Index string `json:"index"`
}

// Written is an entry with its path.
type Written struct {
	Path  string `json:"path"`
	Entry string `json:"entry"`
}

// Changes compares the index with the one that a hash stands for.
func (s Service) Changes(ctx context.Context, root, since string) (CatchUp, error) {
	entries, err := atlas.Inspect(ctx, root, "")
	if err != nil {
		return CatchUp{}, err
	}
	now := markOf(entries)
	since = strings.ToLower(strings.TrimSpace(since))
	known, found := now, true
	if since != now.hash() {
		known, found = s.markAt(root, since)
	}
	if !found {
		return CatchUp{}, fault.New("index_hash_unknown")
	}

	// known takes in each change that the answer has room for, and so becomes the next mark.
	changes := CatchUp{Entries: []Written{}, Removed: []string{}, Stale: []string{}}
	room := budget{left: changesBytes}
	for _, path := range slices.Sorted(maps.Keys(known)) {
		switch {
		case now[path] != "": // It still has an entry.
		case room.take(path):
			changes.Removed = append(changes.Removed, path)
			delete(known, path)
		default:
			changes.More++
		}
	}
	for _, entry := range entries {
		if known[entry.Path] == now[entry.Path] {
			continue
		}
		if written := writtenOf(entry); room.take(written) {
			changes.Entries = append(changes.Entries, written)
			known[entry.Path] = now[entry.Path]
		} else {
			changes.More++
		}
	}
	changes.listStale(entries)
	changes.Index = s.handOut(root, known)
	return changes, nil
}

// writtenOf gives only the path of an entry that fits no answer. The reader would otherwise ask for ever.
func writtenOf(entry atlas.Inspected) Written {
	written := Written{Path: entry.Path, Entry: entry.Entry}
	if whole := (budget{left: changesBytes}); !whole.take(written) {
		written.Entry = ""
	}
	return written
}

func (c *CatchUp) listStale(entries []atlas.Inspected) {
	room := budget{left: staleBytes}
	for _, entry := range entries {
		switch {
		case !entry.Stale:
		case room.take(entry.Path):
			c.Stale = append(c.Stale, entry.Path)
		default:
			c.MoreStale++
		}
	}
}

// budget is the bytes that a JSON list may still take.
type budget struct{ left int }

// take spends an item's bytes, and reports false if too few are left.
func (b *budget) take(item any) bool {
	text, _ := json.Marshal(item)
	size := len(text) + len(",")
	if size > b.left {
		return false
	}
	b.left -= size
	return true
}
