package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"aocitray/backend/progress"
)

// escaped writes control characters as escapes. Otherwise a file's name could move the cursor,
// pass for other lines of a report, or reverse the text after it.
func escaped(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func writeLines(to io.Writer, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(to, escaped(strings.TrimSuffix(line, "\r")))
	}
}

// progressPrinter writes a line for each step, and for each tenth of one whose end is known.
func (s *session) progressPrinter() func(progress.Update) {
	var mu sync.Mutex
	var last string
	return func(update progress.Update) {
		text := s.lang.Text(update.Step)
		if update.Total > 0 {
			tenths := update.Done * 10 / update.Total
			text += fmt.Sprintf(" %d%%", tenths*10)
		}
		mu.Lock()
		defer mu.Unlock()
		if text != last {
			last = text
			s.aside(text)
		}
	}
}
