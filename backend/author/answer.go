package author

import (
	"strconv"
	"strings"

	"aocitray/backend/platform/lazy"
)

var (
	// Models dress a line up as a list item, or put its number in bold or in brackets.
	numbered = lazy.Regexp(`^[\s>*#<(\[-]*(?:FILE\s+)?(\d{1,4})[*>)\].:：、]*\s+(.+)$`)
	bulleted = lazy.Regexp(`^\s*(?:[-*>]\s+)?`)
)

// answer sorts the lines of a reply to the subjects of its packet, as they arrive.
type answer struct {
	packet  packet
	entries map[*subject]string
	// doubtful holds numbered lines that do not begin with any subject's name. One may be prose,
	// so it counts only if no better line comes.
	doubtful map[*subject]string
}

func newAnswer(p packet) *answer {
	return &answer{packet: p, entries: map[*subject]string{}, doubtful: map[*subject]string{}}
}

// read returns the entries in further lines. A later line for a subject replaces an earlier one.
func (a *answer) read(lines string) map[*subject]string {
	found := map[*subject]string{}
	for line := range strings.Lines(lines) {
		if s, entry := a.readLine(unwrap(line)); s != nil {
			found[s], a.entries[s] = entry, entry
		}
	}
	return found
}

func (a *answer) readLine(line string) (*subject, string) {
	var byNumber *subject
	text := unwrap(bulleted().ReplaceAllString(line, ""))
	// A name may itself begin with a number.
	if s := a.onlyOneNamedBy(text); s != nil {
		return s, text
	}
	if match := numbered().FindStringSubmatch(line); match != nil {
		text = unwrap(match[2])
		if number, _ := strconv.Atoi(match[1]); number >= 1 && number <= len(a.packet) {
			byNumber = a.packet[number-1]
		}
	}
	if byNumber != nil && byNumber.isNamedBy(text) {
		return byNumber, text
	}
	// The name decides when the model has lost count.
	if s := a.onlyOneNamedBy(text); s != nil {
		return s, text
	}
	if byNumber != nil {
		a.doubtful[byNumber] = text
	}
	return nil, ""
}

func (a *answer) onlyOneNamedBy(entry string) *subject {
	var named *subject
	for _, s := range a.packet {
		if !s.isNamedBy(entry) {
			continue
		}
		if named != nil {
			return nil
		}
		named = s
	}
	return named
}

// remainder returns the doubtful lines that nothing has replaced. aoci will say what is wrong with them.
func (a *answer) remainder() map[*subject]string {
	found := map[*subject]string{}
	for s, text := range a.doubtful {
		if a.entries[s] == "" {
			found[s], a.entries[s] = text, text
		}
	}
	return found
}

// unanswered lists the subjects that have no line.
func (a *answer) unanswered() packet {
	var left packet
	for _, s := range a.packet {
		if a.entries[s] == "" {
			left = append(left, s)
		}
	}
	return left
}

// isNamedBy takes the whole path too, which aoci shortens itself.
func (s *subject) isNamedBy(entry string) bool {
	return strings.HasPrefix(entry, s.name()+"[") || strings.HasPrefix(entry, s.path+"[")
}

// unwrap drops space, and backticks around the whole of a text.
func unwrap(text string) string {
	text = strings.TrimSpace(text)
	if len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' {
		return strings.TrimSpace(text[1 : len(text)-1])
	}
	return text
}
