package brief

import (
	"strconv"
	"strings"
	"unicode"
)

const headingMark = "\n## "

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

// fitting returns the places of those lines that fit, with their heading, into a share of bytes.
func (p *page) fitting(heading string, share int, lines []string) (places []int) {
	left := min(share, p.room()) - len(headingMark+heading+"\n")
	for i, line := range lines {
		if len(line) < left {
			left -= len(line + "\n")
			places = append(places, i)
		}
	}
	return places
}

// list writes the lines that fit, and returns their places. Without a line there is no heading.
func (p *page) list(heading string, share int, lines []string) (shown []int) {
	shown = p.fitting(heading, share, lines)
	if len(shown) > 0 {
		p.say(headingMark + heading)
	}
	for _, i := range shown {
		p.say(lines[i])
	}
	return shown
}

// textsOf gives one text for each item.
func textsOf[Item any](items []Item, text func(Item) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

// plain quotes a name that could otherwise break its line.
func plain(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}
