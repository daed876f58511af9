package patch

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"aocitray/backend/platform/lazy"
)

// DSH reads YAML 1.2, and leniently. Our parser reads mostly 1.1, which refuses a "?" inside
// brackets, JSON's "\/" and surrogate pairs, and ends a line at three more characters. It gets
// stand-ins for all that, character for character, so that its positions hold for the real text.
const (
	maskedBackslash = "\ufdd1"
	maskedControl   = '\ufdd5'
)

var (
	standIns = strings.NewReplacer(
		" ? ", " ? ", "\n? ", "\n? ", "?", "\ufdd0",
		`\\`, `\\`, `\/`, maskedBackslash+"/", `\'`, maskedBackslash+"'", `\ud`, maskedBackslash+"ud", `\uD`, maskedBackslash+"uD",
		"\u0085", "\ufdd2", "\u2028", "\ufdd3", "\u2029", "\ufdd4",
	)
	originals = strings.NewReplacer("\ufdd0", "?", maskedBackslash, `\`, "\ufdd2", "\u0085", "\ufdd3", "\u2028", "\ufdd4", "\u2029")

	// Tabs are harmless on a line that is blank or holds only a comment.
	idleTabs      = lazy.Regexp(`(?m)^ *\t[ \t]*(#|\r?$)`)
	version       = lazy.Regexp(`(?m)^%YAML 1\.2`)
	maskedEscapes = lazy.Regexp(`(` + maskedBackslash + `(/|u[[:xdigit:]]{4}))+`)
)

// mask gives the text that our parser reads. Like DSH, it takes a byte that is not UTF-8 for U+FFFD.
func mask(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !strings.ContainsRune(blanks, r) {
			return maskedControl
		}
		return r
	}, standIns.Replace(text))
	text = idleTabs().ReplaceAllStringFunc(text, func(margin string) string { return strings.ReplaceAll(margin, "\t", " ") })
	return version().ReplaceAllString(text, "%YAML 1.1")
}

// textOf is a scalar's text as DSH reads it.
func textOf(n *yaml.Node) (string, error) {
	text := n.Value
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 && strings.ContainsRune(text, maskedControl) {
		return "", &SyntaxError{n.Line, "a value holds a control character"}
	}
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		text = maskedEscapes().ReplaceAllStringFunc(text, func(escapes string) (decoded string) {
			_ = json.Unmarshal([]byte(`"`+originals.Replace(escapes)+`"`), &decoded) // The pattern admits only JSON's own.
			return decoded
		})
		if strings.Contains(text, maskedBackslash) {
			return "", &SyntaxError{n.Line, "a backslash starts no known escape"}
		}
	}
	return originals.Replace(text), nil
}

// numberOf reads a number as DSH does, for which 120_000 is text.
func numberOf(text string) (float64, bool) {
	if strings.Contains(text, "_") {
		return 0, false
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, !math.IsNaN(number)
	}
	number, err := strconv.ParseInt(text, 0, 64)
	return float64(number), err == nil
}

// keyText is textOf for a file that has been parsed, and so has no fault.
func keyText(n *yaml.Node) string {
	text, _ := textOf(n)
	return text
}
