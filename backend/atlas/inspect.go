package atlas

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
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

// Inspected is an entry's line with its condition.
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
	parts := make(map[string]index.Parts, len(c.entries))
	for _, entry := range c.entries {
		parts[entry.Path] = entry.Parts()
	}
	alike := c.alike(parts)

	// Only the files that were asked for are read.
	under = index.InCaseOf(slices.Collect(maps.Keys(parts)), c.files.Name(under))
	chosen := slices.DeleteFunc(slices.Clone(c.entries), func(entry index.Entry) bool { return !index.IsUnder(entry.Path, under) })
	d := newDisk(ctx, c)
	inspected := make([]Inspected, len(chosen))
	for i, freshness := range d.freshness(ctx, chosen) {
		entry := chosen[i]
		condition := Condition{Path: entry.Path, State: freshness}
		// The entry of a file that is gone only needs removing.
		if freshness != Removed {
			condition.Alike = alike[purposeKey(parts[entry.Path])]
			condition.Gone = d.gone(entry, parts[entry.Path].Related)
		}
		inspected[i] = Inspected{Condition: condition, Entry: entry.Text, Stale: freshness == Changed || freshness == Removed}
	}
	return inspected, ctx.Err()
}

func purposeKey(parts index.Parts) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(parts.Purpose), " ")), ".。")
}

// alike finds the purposes that many entries share, and says with how many others each shares it.
// Copies of one file rightly read the same, so they count once towards "many".
func (c *contents) alike(parts map[string]index.Parts) map[string]int {
	contentsOf := map[string][]string{}
	for _, entry := range c.entries {
		key := purposeKey(parts[entry.Path])
		contentsOf[key] = append(contentsOf[key], cmp.Or(c.baseline[entry.Path].Content(), entry.Path))
	}
	others := map[string]int{}
	for key, contents := range contentsOf {
		if len(lists.SortedSet(contents)) >= manyAlike {
			others[key] = len(contents) - 1
		}
	}
	return others
}

// gone lists those of an entry's related names that stand for a file or table that is not there.
func (d *disk) gone(entry index.Entry, related []string) []string {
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
		if _, err := d.stat(name); isAbsence(err) && !d.isHidden(name) {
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
