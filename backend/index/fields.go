package index

import (
	"slices"
	"strings"

	"aocitray/backend/platform/lazy"
)

// Parts is an entry's line taken apart. A field that the model left as "-" is empty.
type Parts struct {
	Tags Tags
	// Purpose is the field F. It is the whole text of a line that names no field.
	Purpose string
	// Related is the field R: paths in the repository, "database://" names, and now and then
	// something else, such as a package. aoci's prefix "code:" is taken off.
	Related []string
	// Offers is the field A, and Watch the field S: what cannot be seen from the file itself.
	Offers string
	Watch  string
}

// Tags holds the symbols in an entry's brackets. A [Dictionary] says what they mean.
// All are empty if the brackets are in neither of aoci's two forms.
type Tags struct {
	Layer  string
	Module string
	// Importance runs from "1" to "9", the highest.
	Importance string
	// Traits is optional, and may be several symbols in a row.
	Traits string
	Scale  string
}

var (
	// As in "CG7T", and in the older "C.G.7.T".
	compactTags = lazy.Regexp(`^([A-Za-z])([A-Za-z]+)([0-9])([A-Za-z]*)([A-Za-z])$`)
	dottedTags  = lazy.Regexp(`^([^.]+)\.([^.]+)\.([^.]+)\.(?:([^.]+)\.)?([^.]+)$`)
)

// Parts takes the line apart. It never fails: what it cannot place stays in the field before.
func (e Entry) Parts() Parts {
	start := entryStart().FindString(e.Text)
	brackets := start[strings.LastIndexByte(start, '[')+1:]
	fields := fieldsOf(e.Text[len(start):])
	return Parts{
		Tags:    tagsOf(strings.TrimSpace(strings.TrimSuffix(brackets, "]:"))),
		Purpose: fields[0],
		Related: relatedOf(fields[1]),
		Offers:  fields[2],
		Watch:   fields[3],
	}
}

func tagsOf(brackets string) Tags {
	match := compactTags().FindStringSubmatch(brackets)
	if match == nil {
		match = dottedTags().FindStringSubmatch(brackets)
	}
	if match == nil {
		return Tags{}
	}
	return Tags{Layer: match[1], Module: match[2], Importance: match[3], Traits: match[4], Scale: match[5]}
}

// fieldsOf returns F, R, A and S. A bar ends a field only if a later field's letter follows it,
// because the text itself may hold bars.
func fieldsOf(text string) [4]string {
	const letters = "FRAS"
	var fields [4]string
	current := 0
	for i, piece := range strings.Split(text, "|") {
		letter, value, hasColon := strings.Cut(strings.TrimLeft(piece, " \t"), ":")
		named := strings.Index(letters, letter)
		switch {
		case hasColon && len(letter) == 1 && (named > current || named == 0 && i == 0):
			current = named
			fields[current] = value
		case i == 0:
			fields[current] = piece
		default:
			fields[current] += "|" + piece
		}
	}
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
		if fields[i] == "-" {
			fields[i] = ""
		}
	}
	return fields
}

func relatedOf(field string) []string {
	var related []string
	isComma := func(r rune) bool { return r == ',' || r == '，' }
	for name := range strings.FieldsFuncSeq(field, isComma) {
		name = strings.TrimPrefix(strings.TrimSpace(name), "code:")
		if name != "" && name != "-" && !slices.Contains(related, name) {
			related = append(related, name)
		}
	}
	return related
}
