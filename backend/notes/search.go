package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/search"
)

// A match that is far weaker than the best is left out. Results come by status, so it could
// otherwise stand above the note that was asked for.
const weakestMatch = 0.3

// Query asks for notes. Each field that is set narrows it.
type Query struct {
	// Words are searched for. They may also be a note's id.
	Words string `json:"query,omitempty"`
	// Files keeps the notes about any of these files or folders.
	Files  []string `json:"files,omitempty"`
	Status Trust    `json:"status,omitempty"`
	// Limit is the most notes to return, or 0 for all.
	Limit int `json:"limit,omitempty"`
}

// Found is the answer to a query.
type Found struct {
	// Notes are the best matches, or without words the newest. They come by status.
	Notes []Note `json:"notes"`
	// More counts the matches beyond the limit.
	More    int       `json:"more"`
	Skipped []Skipped `json:"skipped"`
}

// Search finds notes.
func (b Book) Search(ctx context.Context, query Query) (Found, error) {
	if query.Status != "" {
		if err := fault.OneOf("status", Trust(shorten(string(query.Status), maxTag)), statuses...); err != nil {
			return Found{}, err
		}
	}
	if err := fewEnough("files", query.Files); err != nil {
		return Found{}, err
	}
	found := Found{Notes: []Note{}}
	err := b.use(func(c *collection) error {
		matches, err := c.match(strings.TrimSpace(query.Words))
		if err != nil {
			return err
		}
		matches, err = c.narrow(ctx, matches, inRepository(b.project.Root, query.Files), query.Status)
		if err != nil {
			return err
		}
		best := strongest(matches)
		if query.Limit > 0 && len(best) > query.Limit {
			found.More = len(best) - query.Limit
			best = best[:query.Limit]
		}
		for _, m := range best {
			found.Notes = append(found.Notes, c.describe(m.claim))
		}
		found.Skipped = append(append([]Skipped{}, c.private.skipped...), c.team.skipped...)
		return nil
	})
	slices.SortStableFunc(found.Notes, func(a, b Note) int { return byStatus(a.Status, b.Status) })
	return found, err
}

type match struct {
	claim  *claim
	score  float64
	status Trust
}

// match scores the notes that have any of the words. They come newest first.
func (c *collection) match(words string) ([]match, error) {
	if byID := c.claims.find(words); byID != nil {
		return []match{{claim: byID, score: 1}}, nil
	}
	var matches []match
	if words == "" {
		for _, each := range c.claims.published {
			matches = append(matches, match{claim: each})
		}
		return matches, nil
	}
	asked, err := search.Ask(words)
	if err != nil {
		return nil, err
	}
	for i, score := range scores(c.claims.published, asked) {
		if score > 0 {
			matches = append(matches, match{claim: c.claims.published[i], score: score})
		}
	}
	return matches, nil
}

// narrow gives each match its status, and keeps those that pass the filters.
func (c *collection) narrow(ctx context.Context, matches []match, places []string, status Trust) ([]match, error) {
	notes := make([]*claim, len(matches))
	for i, m := range matches {
		notes[i] = m.claim
	}
	if err := c.files.look(ctx, notes); err != nil {
		return nil, err
	}
	kept := matches[:0]
	for _, m := range matches {
		if len(places) > 0 && !c.isAboutAny(m.claim, places) {
			continue
		}
		m.status = m.claim.status(c.files)
		if status == "" || m.status == status {
			kept = append(kept, m)
		}
	}
	return kept, nil
}

func (c *collection) isAboutAny(note *claim, places []string) bool {
	files := c.pathsOf(note)
	for _, place := range places {
		place = index.InCaseOf(files, place)
		for _, file := range files {
			if index.IsUnder(file, place) {
				return true
			}
		}
	}
	return false
}

// pathsOf lists where a note's files are now, or were last.
func (c *collection) pathsOf(note *claim) []string {
	var paths []string
	for _, was := range note.lastBound() {
		if now := c.files.locate(was); now != nil {
			paths = append(paths, now.path)
		} else {
			paths = append(paths, was.Path)
		}
	}
	return paths
}

// strongest sorts the matches and drops the weak ones. Without words none has a score, and all stay as they are.
func strongest(matches []match) []match {
	var best float64
	for _, m := range matches {
		best = max(best, m.score)
	}
	if best == 0 {
		return matches
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.score < best*weakestMatch })
	slices.SortFunc(matches, func(a, b match) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		if a.status != b.status {
			return byStatus(a.status, b.status)
		}
		return inOrder(b.claim.latest(), a.claim.latest())
	})
	return matches
}
