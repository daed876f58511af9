package cli

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"aocitray/backend/progress"
)

// printable keeps a file's name from moving the cursor or recolouring the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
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
