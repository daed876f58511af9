package mask

import (
	"strings"

	"aocitray/backend/platform/lazy"
)

var (
	bareAssignment = lazy.Regexp(nameEnd + `(?:\*\*)?[ \t]*(?::=|\?=|[:=：])(?:\*\* )?[ \t]*`)
	// lineOpening is all that may stand before a setting's name on its line.
	lineOpening = lazy.Regexp(`^[ \t]*(?:- +|(?i:export|set|setx|setenv|env|arg|readonly|local) +)?$`)
	scheme      = lazy.Regexp(`^(?:Bearer|Basic) `)
	blockHeader = lazy.Regexp(`^(?:!\w+ )?[|>][-+\d]*$`)
	// expression is code that computes a value: a call, an index, or a field of something.
	expression = lazy.Regexp(`^[&*]?[A-Za-z_][\w.:]*(?:[(\[<]|\.[A-Za-z_]+$)`)
)

// bareValue reads a value that has no quotes of its own.
func (m *masker) bareValue(n name) (value, bool) {
	start, assigned := m.skip(n.to, bareAssignment())
	if !assigned {
		return m.spacedValue(n)
	}
	if start == len(m.text) || strings.IndexByte("=:\"'`\n", m.text[start]) >= 0 {
		return value{}, false
	}
	separator := m.text[n.to:start]
	opensLine := n.from-n.lineStart == len(n.before) && lineOpening().MatchString(n.before)
	var v value
	switch {
	case strings.HasSuffix(n.before, "${"): // A default: ${PASSWORD:-value}
		v.span = m.word(start, "}")
		if m.text[start] == '-' && v.to > v.from {
			v.from++
		}
		v.doubtful = m.text[start] == '?' // A message: ${PASSWORD:?not set}
	case opensLine && m.syntax == settings && separator == "=":
		v.span = m.tightValue(n, start)
	case opensLine && m.syntax == settings:
		v = m.settingValue(n, start)
	case separator == "=" && n.quote != 0 && strings.HasSuffix(strings.TrimRight(n.before, " "), ";"):
		v.span = span{start, m.until(start, ";\n"+string(n.quote))} // A connection string's values may have spaces.
	default:
		return m.embeddedValue(n, start)
	}
	return v, true
}

// tightValue reads what follows a "=" with no space around it. In a shell, a command may follow the first word.
func (m *masker) tightValue(n name, start int) span {
	if m.isINI && n.grade == password {
		if line := m.restOfLine(start); line.to > line.from && !isMessage(m.at(line)) {
			return line
		}
	}
	return m.word(start, "")
}

// settingValue reads the rest of a setting's line, or the block that it opens.
func (m *masker) settingValue(n name, start int) value {
	line := m.restOfLine(start)
	switch {
	case blockHeader().MatchString(m.at(line)):
		return value{span: m.blockBelow(n.lineStart, line.to)}
	case line.to == line.from, isSecret(n, m.at(m.secretPart(line)), false):
		return value{span: line}
	}
	// The line reads as a sentence, but it may be a secret with a remark after it.
	return value{span: m.word(start, ""), doubtful: true}
}

// embeddedValue reads a word inside a string, a comment, a sentence or a line of code.
func (m *masker) embeddedValue(n name, start int) (value, bool) {
	stops := ";\"'`<\\，。；"
	if strings.HasSuffix(n.before, "?") || strings.HasSuffix(n.before, "&") || strings.HasSuffix(n.before, "&amp;") {
		stops += "&" // A URL's query.
	}
	start, hasScheme := m.skip(start, scheme())
	word := m.word(start, stops)
	text := strings.TrimRight(m.at(word), ",)]")
	if !strings.Contains(text, "{") {
		text = strings.TrimRight(text, ",)}]")
	}
	v := value{span: span{start, start + len(text)}, doubtful: true}
	if len(text) >= longestJudged {
		return v, n.quote != 0 || m.syntax != code
	}
	if expression().MatchString(text) {
		return value{}, false
	}
	endsLine := v.to == len(m.text) || m.text[v.to] == '\n'
	isTight := m.text[n.to:start] == "="
	switch {
	case (isTight || hasScheme) && (n.quote != 0 || m.syntax != code):
		v.doubtful = false
	case m.syntax != code:
		inBraces := v.to < word.to && strings.Contains(n.before, "{")
		v.doubtful = !endsLine && !inBraces
	case n.quote == 0:
		// Here a word is usually a variable, unless this is a comment or a string of several lines.
		isNumber := n.grade == password && strings.Trim(text, "0123456789") == ""
		inConnectionString := isTight && strings.HasSuffix(n.before, ";")
		mayBeLiteral := endsLine || inConnectionString || commentStart().MatchString(n.before)
		return v, isNumber || mayBeLiteral && !mentionsSecret(strings.ToLower(text))
	}
	return v, true
}

var commentStart = lazy.Regexp(`^\s*(?:/?\*|--|<!--)|(?:^|\s)(?://|#)`)

// spacedValue reads the word after an option, or after a setting that takes no "=".
func (m *masker) spacedValue(n name) (value, bool) {
	isOption := m.text[n.from] == '-'
	isSetting := m.syntax == settings && lineOpening().MatchString(n.before)
	start, found := m.skip(n.to, spaces())
	if !found || !isOption && !isSetting {
		return value{}, false
	}
	word := m.word(start, ";\"'`")
	if strings.HasPrefix(m.at(word), "-") {
		return value{}, false
	}
	isAlone := strings.HasPrefix(m.text[word.to:], "\n") || word.to == len(m.text)
	isSure := m.syntax == settings && (isOption || isAlone)
	return value{word, !isSure}, true
}

// word runs up to a space or one of the stops.
func (m *masker) word(from int, stops string) span {
	return span{from, m.until(from, " \t\n"+stops)}
}

// restOfLine leaves out a comment at the line's end.
func (m *masker) restOfLine(from int) span {
	line := m.text[from:m.until(from, "\n")]
	if strings.HasPrefix(line, "# ") {
		return span{from, from}
	}
	line, _, _ = strings.Cut(line, " #")
	if m.isINI {
		line, _, _ = strings.Cut(line, " ;")
	}
	return span{from, from + len(strings.TrimRight(line, " \t"))}
}

// blockBelow returns the lines after an offset that are indented further than the line at lineStart.
func (m *masker) blockBelow(lineStart, offset int) span {
	depth := indentOf(m.text[lineStart:])
	from := min(m.until(offset, "\n")+1, len(m.text))
	block := span{from, from}
	for line := range strings.Lines(m.text[from:]) {
		if strings.TrimSpace(line) != "" && indentOf(line) <= depth {
			break
		}
		block.to += len(line)
	}
	return block
}

func indentOf(line string) int {
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
