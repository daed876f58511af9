package brief

import (
	"strconv"
	"strings"
	"unicode"
)

// page is a text that may not outgrow its limit. A line goes in whole, or not at all.
type page struct {
	text  strings.Builder
	limit int
}

func (p *page) room() int { return p.limit - p.text.Len() }

func (p *page) say(line string) {
	if len(line) < p.room() {
		p.text.WriteString(line + "\n")
	}
}

// list writes a heading and those lines that fit into a share of bytes, and returns their places
// among the lines. Without a line there is no heading.
func (p *page) list(heading string, share int, lines []string) (shown []int) {
	heading = "\n## " + heading
	left := min(share, p.room()) - len(heading) - 1
	for i, line := range lines {
		if len(line) >= left {
			continue
		}
		if len(shown) == 0 {
			p.say(heading)
		}
		p.say(line)
		left -= len(line) + 1
		shown = append(shown, i)
	}
	return shown
}

// plain quotes a name that could otherwise break its line.
func plain(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}
