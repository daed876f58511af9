package atlas

import (
	"cmp"
	"context"
	"path"
	"strings"

	"aocitray/backend/index"
	"aocitray/backend/state"
)

// This many different files must share a purpose before that is worth a look.
const manyAlike = 5

// Condition is what a look at the project says of one entry.
type Condition struct {
	Path  string    `json:"path"`
	State Freshness `json:"state"`
	// Alike counts the other entries with the same purpose, where there are many.
	Alike int `json:"alike,omitempty"`
	// Gone lists the related files and tables that do not exist.
	Gone []string `json:"gone,omitempty"`
}

// Inspected is an entry's line with its standing.
type Inspected struct {
	Condition
	Entry string `json:"entry"`
	// Stale is true when the file or table has changed or gone.
	Stale bool `json:"stale"`
}

// Inspect returns the entries at or under a path, sorted. An empty path stands for all.
func Inspect(ctx context.Context, root, under string) ([]Inspected, error) {
	c, err := load(root)
	if err != nil {
		return nil, err
	}
	parts := make([]index.Parts, len(c.entries))
	for i, entry := range c.entries {
		parts[i] = entry.Parts()
	}
	alike := c.alike(parts)

	// Only the files that were asked for are read.
	var chosen []index.Entry
	var chosenParts []index.Parts
	under = c.files.Name(under)
	for i, entry := range c.entries {
		if index.IsUnder(entry.Path, under) {
			chosen = append(chosen, entry)
			chosenParts = append(chosenParts, parts[i])
		}
	}
	c.entries = chosen

	d := newDisk(c)
	inspected := make([]Inspected, len(chosen))
	for i, freshness := range d.freshness(ctx) {
		standing := Condition{Path: chosen[i].Path, State: freshness}
		// The entry of what is gone wants removing, and no closer look.
		if freshness != Removed {
			standing.Alike = alike[purposeKey(chosenParts[i])]
			standing.Gone = d.gone(ctx, chosen[i], chosenParts[i].Related)
		}
		inspected[i] = Inspected{Condition: standing, Entry: chosen[i].Text, Stale: freshness == Changed || freshness == Removed}
	}
	return inspected, ctx.Err()
}

func purposeKey(parts index.Parts) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(parts.Purpose), " ")), ".。")
}

// alike finds the purposes that many entries share, and says with how many others each shares it.
// Copies of one file rightly read the same, so they count once towards "many".
func (c *contents) alike(parts []index.Parts) map[string]int {
	contentsOf := map[string][]string{}
	for i, entry := range c.entries {
		key := purposeKey(parts[i])
		contentsOf[key] = append(contentsOf[key], cmp.Or(c.baseline[entry.Path].Content(), entry.Path))
	}
	others := map[string]int{}
	for key, contents := range contentsOf {
		different := map[string]bool{}
		for _, content := range contents {
			different[content] = true
		}
		if len(different) >= manyAlike {
			others[key] = len(contents) - 1
		}
	}
	return others
}

// gone lists those of an entry's related names that stand for a file or table that is not there.
func (d *disk) gone(ctx context.Context, entry index.Entry, related []string) []string {
	var gone []string
	for _, written := range related {
		name := d.resolve(entry.Path, written)
		if state.IsTable(name) {
			if d.ofTable(name) == Removed {
				gone = append(gone, name)
			}
			continue
		}
		isFile := d.hasEntry[name] || strings.Contains(entry.Text, "code:"+written) || d.looksLikeFile(name)
		if !isFile {
			continue
		}
		if _, err := d.stat(name); isAbsence(err) && !d.isHidden(ctx, name) {
			gone = append(gone, name)
		}
	}
	return gone
}

// looksLikeFile tells "src/cart.ts" from a package or a phrase, which the field may hold too.
func (d *disk) looksLikeFile(name string) bool {
	top, _, hasFolder := strings.Cut(name, "/")
	if !hasFolder || path.Ext(name) == "" || strings.ContainsAny(name, " *?#:(") {
		return false
	}
	_, err := d.stat(top)
	return err == nil
}
