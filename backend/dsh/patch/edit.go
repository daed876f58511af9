package patch

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A row takes one round for each value that differs.
const maxRounds = 64

// Edit is a set of changes. Its places are those of the file that it is applied to.
type Edit struct {
	Add []Map
	// Replace gives rows their whole new value. Only the values that differ are rewritten.
	Replace map[Place]Map
	// Remove takes out rows or whole entries. An entry goes with its last row.
	Remove []Place
}

// Empty reports whether the edit changes nothing.
func (e Edit) Empty() bool { return len(e.Add)+len(e.Replace)+len(e.Remove) == 0 }

// Apply returns the edited file, once its text has been read back and found to mean exactly
// the old file with the edit.
func (f *Document) Apply(edit Edit) (*Document, error) {
	gone := f.removals(edit.Remove)
	intent := f.intent(edit, gone)
	now, err := f.replaceRows(edit.Replace)
	if err != nil {
		return nil, err
	}
	// Adding comes first, so that the list is never empty on the way.
	now, err = now.spliced(now.addRows(edit.Add))
	if err != nil {
		return nil, err
	}
	now, err = now.remove(gone)
	if err != nil {
		return nil, err
	}
	if now.NoList || !reflect.DeepEqual(now.Entries, intent) {
		return nil, ErrUnsafe
	}
	return now, nil
}

// Bytes is the file's content.
func (f *Document) Bytes() []byte { return f.encode(f.text) }

func (f *Document) encode(text string) []byte {
	if bare := strings.TrimSuffix(text, f.eol); f.noLastNewline && !endsLine(bare) {
		text = bare
	}
	if f.bom {
		text = bom + text
	}
	return []byte(text)
}

// removals replaces the rows of an entry that would be left with nothing by the entry itself.
func (f *Document) removals(places []Place) map[Place]bool {
	gone := map[Place]bool{}
	for _, place := range places {
		gone[place] = true
	}
	rowsGone := map[int]int{}
	for place := range gone {
		rowsGone[place.Entry]++
	}
	for i, count := range rowsGone {
		whole := Place{i, WholeEntry}
		leftEmpty := len(f.Entries[i].(Map)) == 1 && count == len(inserted(f.Entries[i]))
		if gone[whole] || leftEmpty {
			maps.DeleteFunc(gone, func(place Place, _ bool) bool { return place.Entry == i })
			gone[whole] = true
		}
	}
	return gone
}

// intent makes the edit on the values alone, with no regard to the text.
func (f *Document) intent(edit Edit, gone map[Place]bool) []any {
	entries := []any{}
	for i, entry := range f.Entries {
		if gone[Place{i, WholeEntry}] {
			continue
		}
		if list := inserted(entry); list != nil {
			rows := []any{}
			for j, row := range list {
				if value, replaced := edit.Replace[Place{i, j}]; replaced {
					row = value
				}
				if !gone[Place{i, j}] {
					rows = append(rows, row)
				}
			}
			changed := maps.Clone(entry.(Map))
			changed["insert"] = rows
			entry = changed
		}
		entries = append(entries, entry)
	}
	for _, row := range edit.Add {
		entries = append(entries, Map{"insert": []any{row}})
	}
	return entries
}

// replaceRows changes one value of each row in a round, because a change moves the others.
func (f *Document) replaceRows(rows map[Place]Map) (*Document, error) {
	for range maxRounds {
		var cuts []splice
		for place, want := range rows {
			list := f.listOf(place)
			if list == nil {
				return nil, ErrUnsafe
			}
			if cut, ok := f.amend(list.Content[place.Item], inserted(f.Entries[place.Entry])[place.Item], want); ok {
				cuts = append(cuts, cut)
			}
		}
		if len(cuts) == 0 {
			break
		}
		next, err := f.spliced(cuts)
		if err != nil {
			return nil, err
		}
		f = next
	}
	return f, nil
}

// remove works in four rounds: rows before entries, and the first of a list after the others.
// So no round moves a place that a later one needs, and each sees whether its list becomes empty.
func (f *Document) remove(gone map[Place]bool) (*Document, error) {
	type round struct{ entries, first bool }
	for _, current := range []round{{false, false}, {false, true}, {true, false}, {true, true}} {
		var cuts []splice
		for place := range gone {
			if current != (round{place.Item == WholeEntry, place.index() == 0}) {
				continue
			}
			list := f.listOf(place)
			if list == nil {
				return nil, ErrUnsafe
			}
			cuts = append(cuts, f.removeMember(list, place.index()))
		}
		next, err := f.spliced(cuts)
		if err != nil {
			return nil, err
		}
		f = next
	}
	return f, nil
}

func (p Place) index() int {
	if p.Item == WholeEntry {
		return p.Entry
	}
	return p.Item
}

// listOf finds the list that holds a place. It is nil when the place is reached through an alias.
func (f *Document) listOf(place Place) *yaml.Node {
	if place.Entry >= len(f.Entries) {
		return nil
	}
	if place.Item == WholeEntry {
		return f.root
	}
	for pair := range slices.Chunk(f.root.Content[place.Entry].Content, 2) {
		if pair[0].Value == "insert" && pair[1].Kind == yaml.SequenceNode && place.Item < len(pair[1].Content) {
			return pair[1]
		}
	}
	return nil
}

// spliced makes the cuts and parses the result.
func (f *Document) spliced(cuts []splice) (*Document, error) {
	if len(cuts) == 0 {
		return f, nil
	}
	slices.SortFunc(cuts, func(a, b splice) int { return a.from - b.from })
	var text strings.Builder
	at := 0
	for _, cut := range cuts {
		if cut.from < at || cut.to < cut.from {
			return nil, ErrUnsafe
		}
		text.WriteString(f.text[at:cut.from] + cut.text)
		at = cut.to
	}
	text.WriteString(f.text[at:])
	next, err := Parse(f.encode(text.String()))
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, ErrUnsafe
	}
	return next, err
}
