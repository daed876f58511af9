package patch

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	breaks = "\r\n"
	blanks = " \t" + breaks
)

// source turns the parser's lines and columns into offsets, and finds where nodes end, which the
// parser does not say.
type source struct {
	text       string
	eol        string
	lineStarts []int
}

func newSource(text string) source {
	s := source{text: text, eol: lineEnding(text)}
	for at := 0; at < len(text); at = s.nextLine(at) {
		s.lineStarts = append(s.lineStarts, at)
	}
	return s
}

func lineEnding(text string) string {
	i := strings.IndexAny(text, "\r\n")
	switch {
	case i < 0:
		return "\n"
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	}
	return text[i : i+1]
}

func endsLine(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}

func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

func (s source) has(at int, prefix string) bool { return strings.HasPrefix(s.text[at:], prefix) }

// step moves over one character.
func (s source) step(at int) int {
	_, size := utf8.DecodeRuneInString(s.text[at:])
	return at + size
}

// until finds the next of the given characters, or the end of the text.
func (s source) until(at int, characters string) int {
	if i := strings.IndexAny(s.text[at:], characters); i >= 0 {
		return at + i
	}
	return len(s.text)
}

func (s source) nextLine(at int) int {
	at = s.until(at, breaks)
	if s.has(at, "\r\n") {
		return at + 2
	}
	return s.step(at)
}

func (s source) lineStart(at int) int {
	if i := strings.LastIndexAny(s.text[:at], breaks); i >= 0 {
		return s.step(i)
	}
	return 0
}

// margin is the text on a line before at.
func (s source) margin(at int) string { return s.text[s.lineStart(at):at] }

func (s source) skipBlanks(at int) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], blanks))
}

// nextToken moves over blanks and comments.
func (s source) nextToken(at int) int {
	for at = s.skipBlanks(at); s.has(at, "#"); {
		at = s.skipBlanks(s.nextLine(at))
	}
	return at
}

// start is where a node begins, its anchor and tag included.
func (s source) start(n *yaml.Node) int {
	if n.Line > len(s.lineStarts) {
		return len(s.text)
	}
	at := s.lineStarts[n.Line-1]
	for range n.Column - 1 {
		at = s.step(at)
	}
	return at
}

// afterProperties is where a node's anchor and tag end.
func (s source) afterProperties(n *yaml.Node) int {
	at := s.start(n)
	for _, present := range []bool{n.Anchor != "", n.Style&yaml.TaggedStyle != 0} {
		if present {
			at = s.until(s.nextToken(at), blanks)
		}
	}
	return at
}

// body is where a node's own text begins.
func (s source) body(n *yaml.Node) int { return s.nextToken(s.afterProperties(n)) }

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// end is just past a node's last character.
func (s source) end(n *yaml.Node) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return min(s.start(n)+1+len(n.Value), len(s.text))
	case n.Kind == yaml.ScalarNode:
		return s.scalarEnd(n)
	case len(n.Content) == 0:
		return s.step(s.nextToken(s.step(s.body(n))))
	}
	at := s.end(n.Content[len(n.Content)-1])
	// In "[a: b]" the mapping has no brackets of its own, and so starts with its key.
	if !isFlow(n) || n.Line == n.Content[0].Line && n.Column == n.Content[0].Column {
		return at
	}
	for at = s.nextToken(at); s.has(at, ",") || s.has(at, ":"); {
		at = s.nextToken(at + 1)
	}
	return s.step(at)
}

func (s source) scalarEnd(n *yaml.Node) int {
	at := s.afterProperties(n)
	switch {
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return s.quoteEnd(s.nextToken(at))
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at = s.until(s.nextToken(at), breaks)
	case n.Value != "":
		at = s.nextToken(at)
	}
	// Without quotes there are no escapes: the text has the value's characters, and other blanks.
	for _, character := range n.Value {
		if !strings.ContainsRune(blanks, character) {
			at = s.step(s.skipBlanks(at))
		}
	}
	return at
}

func (s source) quoteEnd(open int) int {
	quote := s.text[open:s.step(open)]
	escape := `\`
	if quote == "'" {
		escape = "''"
	}
	for at := s.step(open); at < len(s.text); at++ {
		if s.has(at, escape) {
			at++
		} else if s.has(at, quote) {
			return at + 1
		}
	}
	return len(s.text)
}

// span is a stretch of the text.
type span struct{ from, to int }

// member locates item i of a list, with its dash, or pair i of a mapping.
func (s source) member(n *yaml.Node, i int) span {
	if n.Kind == yaml.MappingNode {
		return span{s.start(n.Content[2*i]), s.end(n.Content[2*i+1])}
	}
	to := s.end(n.Content[i])
	switch {
	case isFlow(n):
		return span{s.start(n.Content[i]), to}
	case i == 0:
		return span{s.body(n), to}
	}
	return span{s.nextToken(s.end(n.Content[i-1])), to}
}

func memberCount(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return len(n.Content) / 2
	}
	return len(n.Content)
}
