package patch

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// splice puts text in the place of a span.
type splice struct {
	span
	text string
}

func insertAt(at int, text string) splice { return splice{span{at, at}, text} }

// between is the text from one offset to another, or "" when they are out of order.
func (s source) between(from, to int) string { return s.text[from:max(from, to)] }

// addRows appends one entry for each row to the top-level list.
func (f *Document) addRows(rows []Map) []splice {
	entries := func(indent string) (text string) {
		for _, row := range rows {
			text += blockEntry(row, indent, f.eol)
		}
		return text
	}
	switch {
	case f.NoList && len(rows) == 0:
		return []splice{insertAt(len(f.text), "[]"+f.eol)}
	case f.NoList:
		return []splice{insertAt(len(f.text), entries(""))}
	case len(rows) == 0:
		return nil
	case len(f.Entries) == 0:
		return []splice{f.removeBrackets(), insertAt(f.listEnd(), entries(""))}
	case isFlow(f.root):
		var items []string
		for _, row := range rows {
			items = append(items, inline(Map{"insert": []any{row}}, true))
		}
		return []splice{f.appendInFlow(f.root, items...)}
	}
	return []splice{insertAt(f.listEnd(), entries(f.margin(f.body(f.root))))}
}

// listEnd is below any closing comments, which may end another tool's block, and above a "...".
func (f *Document) listEnd() int { return f.nextToken(f.end(f.root)) }

// removeBrackets takes out an empty list, keeping comments in and beside it.
func (f *Document) removeBrackets() splice {
	open, end := f.body(f.root), f.end(f.root)
	whole := span{f.lineStart(open), f.nextLine(end)}
	rest := f.margin(open) + f.between(open+1, end-1) + f.between(end, whole.to)
	if isBlank(rest) {
		rest = ""
	}
	return splice{whole, rest}
}

func (s source) appendInFlow(n *yaml.Node, members ...string) splice {
	last, gap := s.member(n, memberCount(n)-1), ", "
	if margin := s.margin(last.from); isBlank(margin) {
		gap = "," + s.eol + margin
	}
	return insertAt(last.to, gap+strings.Join(members, gap))
}

// removeMember takes member i out of a list or mapping. Comments on lines of their own stay.
// The splices of several members never overlap, provided that none is the first.
func (f *Document) removeMember(n *yaml.Node, i int) splice {
	member := f.member(n, i)
	if isFlow(n) {
		if i == 0 {
			if comma := f.nextToken(member.to); f.has(comma, ",") {
				return splice{span{member.from, f.skipBlanks(comma + 1)}, ""}
			}
			return splice{member, ""}
		}
		previous := f.member(n, i-1).to
		comma := f.nextToken(previous)
		comments := f.between(previous, comma) + f.between(f.step(comma), member.from)
		if isBlank(comments) {
			comments = ""
		}
		return splice{span{previous, member.to}, comments}
	}
	margin := f.margin(member.from)
	if !isBlank(margin) && i+1 < memberCount(n) {
		return splice{span{member.from, f.member(n, i+1).from}, ""} // It shares its line with a dash.
	}
	cut := splice{span: span{f.lineStart(member.from), f.nextLine(member.to)}}
	for line := range strings.Lines(f.between(cut.from, cut.to)) {
		if comment := strings.TrimLeft(line, blanks); strings.HasPrefix(comment, "#") {
			// Any deeper, and it could become part of a block scalar above.
			cut.text += line[:min(len(margin), len(line)-len(comment))] + comment
		}
	}
	if memberCount(n) == 1 {
		if n != f.root {
			margin += "  "
		}
		cut.text += margin + "[]" + f.eol
	}
	return cut
}

// amend gives the smallest splice that brings node n, whose value is have, nearer to want.
func (f *Document) amend(n *yaml.Node, have, want any) (cut splice, ok bool) {
	if wantList, isList := want.([]any); isList && n.Kind == yaml.SequenceNode && len(wantList) == len(n.Content) {
		for i, item := range have.([]any) {
			if !reflect.DeepEqual(item, wantList[i]) {
				return splice{span{f.start(n.Content[i]), f.end(n.Content[i])}, inline(wantList[i], isFlow(f.root))}, true
			}
		}
	}
	haveMap, _ := have.(Map)
	wantMap, _ := want.(Map)
	keys := orderedKeys(wantMap)
	inBoth := func(key string) bool {
		_, present := haveMap[key]
		return present
	}
	if n.Kind != yaml.MappingNode || !slices.ContainsFunc(keys, inBoth) {
		return splice{}, false
	}
	for i := range memberCount(n) {
		key, value := n.Content[2*i], n.Content[2*i+1]
		wanted, stays := wantMap[keyText(key)]
		if !stays {
			return f.removeMember(n, i), true
		}
		if reflect.DeepEqual(haveMap[keyText(key)], wanted) {
			continue
		}
		if cut, ok := f.amend(value, haveMap[keyText(key)], wanted); ok {
			return cut, true
		}
		return splice{span{f.end(key), f.end(value)}, ": " + inline(wanted, isFlow(f.root))}, true
	}
	added := slices.DeleteFunc(keys, inBoth)
	if len(added) == 0 {
		return splice{}, false
	}
	text := pair(added[0], wantMap[added[0]], isFlow(f.root))
	if isFlow(n) {
		return f.appendInFlow(n, text), true
	}
	return insertAt(f.nextLine(f.end(n)), strings.Repeat(" ", n.Content[0].Column-1)+text+f.eol), true
}
