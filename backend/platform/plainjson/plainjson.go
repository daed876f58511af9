// Package plainjson writes JSON for people and models to read. Unlike json.Marshal, it leaves
// "<", ">" and "&" as they are.
package plainjson

import (
	"encoding/json"
	"strings"
)

// Line writes a value on one line, with no line end.
func Line(value any) (string, error) { return encode(value, "") }

// Indented writes a value with one item to a line, and no line end after the last.
func Indented(value any) (string, error) { return encode(value, "  ") }

func encode(value any, indent string) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}
