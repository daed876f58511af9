// Package patch reads DSH patch files, and changes rows in them without touching any other byte.
//
// Parse gives a Document: the file's text, the YAML parser's nodes, and the values that DSH would
// read from them (file.go, dialect.go). An Edit is carried out twice (edit.go): on the values, and
// on the text, by splices at the nodes' positions (splice.go, source.go, render.go). The new text
// is parsed again, and is handed out only if it has just those values.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"aocitray/backend/platform/lazy"
)

// MaxSize is the largest patch file that is read, in bytes.
const MaxSize = 1 << 20

const (
	maxDepth      = 100
	maxSeparators = 100_000
	// maxExpanded bounds a file with its aliases written out, each value counting as valueCost
	// and its text.
	maxExpanded = 8 << 20
	valueCost   = 32

	bom   = "\ufeff"
	jsKey = "__jsExpr"
)

// Why a file is refused, besides a SyntaxError.
var (
	ErrTooLarge = errors.New("too large, or nested too deeply")
	ErrEncoding = errors.New("not UTF-8 text")
	// ErrUnsafe means that the edited text would not have meant what was intended.
	ErrUnsafe = errors.New("the edit would have changed something else")
)

// SyntaxError is a fault that also stops DSH from reading the file.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Map is a YAML mapping. Its values are those of JSON: Map, []any, string, float64, bool and nil.
type Map = map[string]any

// JS is a "!!js" expression, in the form that DSH gives it.
func JS(expression string) Map { return Map{jsKey: expression} }

// expressionOf returns the text of a value made by JS.
func expressionOf(value any) (text string, ok bool) {
	m, _ := value.(Map)
	text, ok = m[jsKey].(string)
	return text, ok && len(m) == 1
}

// IsScripted reports whether an expression gives a value, so that only DSH can know it.
func IsScripted(value any) bool {
	_, ok := expressionOf(value)
	return ok
}

// Place locates a row: the top-level entry, and the item of its insert list.
type Place struct{ Entry, Item int }

// WholeEntry as a Place's Item means the top-level entry itself.
const WholeEntry = -1

// Row is a row that a file inserts.
type Row struct {
	Place Place
	Value Map
}

// Document is a parsed patch file.
type Document struct {
	// Entries are the items of the top-level list. Each is a Map.
	Entries []any
	// NoList marks a file with nothing but comments. DSH refuses it, and any edit mends it.
	NoList bool

	source
	root          *yaml.Node
	bom           bool
	noLastNewline bool
}

// Parse reads a patch file, and refuses what DSH would refuse or what is past our limits.
func Parse(data []byte) (*Document, error) {
	if len(data) > MaxSize || separators(data) > maxSeparators {
		return nil, ErrTooLarge
	}
	if bytes.IndexByte(data, 0) >= 0 { // As in UTF-16.
		return nil, ErrEncoding
	}
	text, hasBOM := strings.CutPrefix(string(data), bom)
	f := &Document{Entries: []any{}, bom: hasBOM}
	// DSH's parser ends the last line too, which matters to a block scalar.
	f.noLastNewline = text != "" && !endsLine(text)
	if f.noLastNewline {
		text += lineEnding(text)
	}
	f.source = newSource(text)
	root, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	if root == nil || root.ShortTag() == "!!null" && root.Value == "" {
		f.NoList = true
		return f, nil
	}
	if root.Kind != yaml.SequenceNode {
		return nil, &SyntaxError{root.Line, "the file must hold a list"}
	}
	budget := maxExpanded
	value, err := decode(root, 0, &budget)
	if err != nil {
		return nil, err
	}
	f.root, f.Entries = root, value.([]any)
	for i, entry := range f.Entries {
		if !isMap(entry) {
			return nil, &SyntaxError{root.Content[i].Line, "each item of the list must be a mapping"}
		}
		if !insertsOnlyRows(entry) {
			return nil, &SyntaxError{root.Content[i].Line, `"insert" must hold a list of mappings, each after a dash`}
		}
	}
	return f, nil
}

func isMap(value any) bool {
	_, ok := value.(Map)
	return ok
}

// insertsOnlyRows is false where a row has lost its dash, or a dash its row.
func insertsOnlyRows(entry any) bool {
	if isMap(Lookup[any](entry, "insert")) {
		return false
	}
	return !slices.ContainsFunc(inserted(entry), func(item any) bool { return !isMap(item) })
}

// Rows lists the rows of every insert list, in order.
func (f *Document) Rows() []Row {
	var rows []Row
	for i, entry := range f.Entries {
		for j, item := range inserted(entry) {
			rows = append(rows, Row{Place{i, j}, item.(Map)})
		}
	}
	return rows
}

func inserted(entry any) []any {
	list, _ := entry.(Map)["insert"].([]any)
	return list
}

var (
	libraryError  = lazy.Regexp(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAnchor = lazy.Regexp(`^unknown anchor '(.*)' referenced`)
)

// separators bounds the number of values, before the parser spends memory on each.
func separators(data []byte) (count int) {
	for _, mark := range []string{"\n", "\r", ",", ":", "[", "{", "?", "- "} {
		count += bytes.Count(data, []byte(mark))
	}
	return count
}

// onlyDocument gives the top node of the one document in a text, or nil if there is none.
func onlyDocument(text string) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(mask(text)))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, explain(err, text)
	}
	err = decoder.Decode(&second)
	if err == nil {
		return nil, &SyntaxError{second.Line, "the file must hold one document"}
	}
	if !errors.Is(err, io.EOF) {
		return nil, explain(err, text)
	}
	return first.Content[0], nil
}

// explain takes the line and the reason out of the parser's error, which has them only as text.
func explain(err error, text string) error {
	parts := libraryError().FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	reason := parts[2]
	if strings.Contains(reason, "exceeded max depth") {
		return ErrTooLarge
	}
	// This is the one error that comes without a line.
	if anchor := unknownAnchor().FindStringSubmatch(reason); anchor != nil {
		above, _, _ := strings.Cut(text, "*"+anchor[1])
		line = 1 + strings.Count(above, "\n")
	}
	return &SyntaxError{max(line, 1), reason}
}

// decode gives a node the meaning that it has in DSH's dialect: JSON's types, "!!js", no merge keys.
func decode(n *yaml.Node, depth int, budget *int) (any, error) {
	*budget -= valueCost + len(n.Value)
	if *budget < 0 || depth > maxDepth {
		return nil, ErrTooLarge
	}
	if n.Style&yaml.TaggedStyle != 0 && tagKinds[n.Tag] != n.Kind {
		return nil, &SyntaxError{n.Line, "DSH does not know this use of the tag " + n.Tag}
	}
	if n.Kind == yaml.AliasNode {
		return decode(n.Alias, depth+1, budget)
	}
	if n.Kind == yaml.ScalarNode {
		return scalar(n)
	}
	items := make([]any, len(n.Content))
	for i, child := range n.Content {
		item, err := decode(child, depth+1, budget)
		if err != nil {
			return nil, err
		}
		items[i] = item
	}
	if n.Kind == yaml.SequenceNode {
		return items, nil
	}
	mapping := make(Map, len(items)/2)
	for i := 0; i < len(items); i += 2 {
		key, isText := items[i].(string)
		if !isText {
			key = fmt.Sprint(items[i])
		}
		if _, twice := mapping[key]; twice {
			return nil, &SyntaxError{n.Content[i].Line, "a key is given twice"}
		}
		mapping[key] = items[i+1]
	}
	return mapping, nil
}

var tagKinds = map[string]yaml.Kind{
	"!!map": yaml.MappingNode, "!!seq": yaml.SequenceNode,
	"!!js": yaml.ScalarNode, "!!str": yaml.ScalarNode, "!!null": yaml.ScalarNode,
	"!!bool": yaml.ScalarNode, "!!int": yaml.ScalarNode, "!!float": yaml.ScalarNode,
}

func scalar(n *yaml.Node) (any, error) {
	text, err := textOf(n)
	switch n.ShortTag() {
	case "!!js":
		return JS(text), err
	case "!!null":
		return nil, err
	case "!!bool":
		return strings.EqualFold(text, "true"), err
	case "!!int", "!!float":
		if number, ok := numberOf(text); ok {
			return number, err
		}
	}
	return text, err
}

// Lookup follows keys through nested mappings, and gives the zero value where that fails.
func Lookup[T any](value any, keys ...string) T {
	for _, key := range keys {
		mapping, _ := value.(Map)
		value = mapping[key]
	}
	found, _ := value.(T)
	return found
}
