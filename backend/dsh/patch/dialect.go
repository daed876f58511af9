package patch

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// DSH reads YAML 1.2 and our parser mostly 1.1, which refuses a "?" inside brackets and JSON's
// "\/", and ends a line at three more characters. The parser gets stand-ins for these, character
// for character, so that its positions hold for the real text.
var (
	mask = strings.NewReplacer(
		" ? ", " ? ", "\n? ", "\n? ", "?", "\ufdd0",
		`\\`, `\\`, `\/`, "\ufdd1/",
		"\u0085", "\ufdd2", "\u2028", "\ufdd3", "\u2029", "\ufdd4",
	)
	unmask = strings.NewReplacer("\ufdd0", "?", "\ufdd1", `\`, "\ufdd2", "\u0085", "\ufdd3", "\u2028", "\ufdd4", "\u2029")
)

// textOf is a scalar's text as DSH reads it.
func textOf(n *yaml.Node) string {
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		return unmask.Replace(strings.ReplaceAll(n.Value, "\ufdd1", ""))
	}
	return unmask.Replace(n.Value)
}
