package patch

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"aocitray/backend/platform/lazy"
)

// signature tells a reader where a row came from. Nothing is ever recognised by it.
const signature = " # added by AOCI Tray"

var (
	keyOrder   = []string{"id", "name", "disabled", "config", "serverName", "transport", "command", "args", "cwd"}
	plainWord  = lazy.Regexp(`^[A-Za-z][\w-]*$`)
	notAString = lazy.Regexp(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

func orderedKeys(m Map) []string {
	rank := func(key string) int {
		if place := slices.Index(keyOrder, key); place >= 0 {
			return place
		}
		return len(keyOrder)
	}
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
}

// blockEntry writes a top-level entry that inserts one row.
func blockEntry(row Map, indent, eol string) string {
	lines := blockLines(row)
	lines[0] += signature
	inner := eol + indent + "      "
	return indent + "- insert:" + eol + indent + "    - " + strings.Join(lines, inner) + eol
}

func blockLines(m Map) []string {
	var lines []string
	for _, key := range orderedKeys(m) {
		child, _ := m[key].(Map)
		if IsScripted(child) || len(child) == 0 {
			lines = append(lines, pair(key, m[key], false))
			continue
		}
		lines = append(lines, inline(key, false)+":")
		for _, line := range blockLines(child) {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

func pair(key string, value any, asJSON bool) string {
	return inline(key, asJSON) + ": " + inline(value, asJSON)
}

// inline writes a value on one line. asJSON suits a file that is written in brackets.
func inline(value any, asJSON bool) string {
	if expression, ok := expressionOf(value); ok {
		return "!!js " + strconv.Quote(expression)
	}
	var parts []string
	switch value := value.(type) {
	case Map:
		for _, key := range orderedKeys(value) {
			parts = append(parts, pair(key, value[key], asJSON))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, inline(item, asJSON))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		switch {
		case asJSON || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }):
			return strconv.Quote(value)
		case plainWord().MatchString(value) && !notAString().MatchString(value):
			return value
		}
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(value)
	}
	return "null"
}
