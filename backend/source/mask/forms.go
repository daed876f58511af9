package mask

import (
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/platform/lazy"
)

// value is a literal that stands beside a name.
type value struct {
	span
	// doubtful is set where the same form also holds things that are not the name's value.
	doubtful bool
}

// namedValues finds the secrets that stand beside secret-like names.
func (m *masker) namedValues() []span {
	var secrets []span
	done := 0
	for _, offset := range offsetsOf(m.lower, slices.Concat(stems, chineseNames)...) {
		if offset < done {
			continue
		}
		n := m.nameAround(offset)
		done = n.to
		if n.grade == ordinary {
			continue
		}
		m.place(&n)
		v, found := m.valueOf(n)
		if !found {
			if v.to-v.from >= longestJudged {
				done = v.to // Minified code, which would otherwise be read again for each name in it.
			}
			continue
		}
		v.span = m.secretPart(v.span)
		if isSecret(n, m.at(v.span), v.doubtful) {
			secrets = append(secrets, v.span)
			done = max(done, v.to)
		}
	}
	return secrets
}

const (
	// nameEnd closes a name in quotes or brackets: "password", env['PASSWORD'].
	nameEnd = `^(?:\\?["'\x60])?\]?`
	// declaredType stands between a name and "=": `: string`, ` As String`, `[32]`, ` { get; set; }`.
	declaredType = `(?:[?!]?:[ \t]*[\w&'\[\]<>|.?* ]+?|[ \t]+(?:[Aa]s )?[\w\[\]*()]+|\[\w*\]|\s*\{ *get;[^}]*\})`
)

// Each of these matches from the end of a name to the start of its value.
var (
	assignment   = lazy.Regexp(nameEnd + `[ \t]*(?::=|=>|[!=]==?|\?\?=|\|\|=|\?=|<-|[:=：])\s*`)
	declaration  = lazy.Regexp(`^` + declaredType + `[ \t]*:?=\s*`)
	fallback     = lazy.Regexp(nameEnd + `\)?[ \t]*(?:\|\||\?\?|\?:|or |\.unwrap_or\()\s*`)
	call         = lazy.Regexp(`^\(\s*`)
	nextArgument = lazy.Regexp(`^["']\s*,\s*(?:(?:default\w*|fallback)\s*[=:]\s*)?`)
	spaces       = lazy.Regexp(`^(?i: with \w+)?(?i: by)?[ \t]+`)
	// pairedValue skips the other fields of a pair, up to the one that holds its value.
	pairedValue = lazy.Regexp(`(?i)^["']?(?:</\w+>)?[\s,{]*(?:(?:type|description|sensitive|id|class)[ \t]*[:=][ \t]*(?:"[^"]*"|\w+)[\s,]*)*` +
		`(?:>\s*)?<?["']?(?:\w*value|default|string)["']?[ \t]*[:=>][ \t]*`)
	elementText = lazy.Regexp(`^["']?>\s*(?:<!\[CDATA\[)?`)
)

// Each of these matches what stands before a name.
var (
	firstArgument = lazy.Regexp(`[\w>]\(\s*["']$`)
	// notAssigned is a choice, as in `hidden ? "password" : "text"`, or a binding in Vue, as in `:password="form"`.
	notAssigned = lazy.Regexp(`\?\s*["']$|<\w[^<>]* :$|v-model:$`)
	beforeVerb  = lazy.Regexp(`(?i)(?:\b(?:to|can|cannot|not|must|should|may|please|you|we|just|always|never)|n't) $`)
	pairedName  = lazy.Regexp(`(?i)(?:(?:name|key|id)["']?[ \t]*[:=>]|variable)[ \t]*["']?$`)
	valueFirst  = lazy.Regexp(`(?i)\bvalue["']?\s*[:=]\s*["']([^"'\n]+)["'][\s,]+["']?(?:name|key)["']?\s*[:=]\s*["']?$`)
)

// valueOf tries each form in which a name is given a value.
func (m *masker) valueOf(n name) (value, bool) {
	if pairedName().MatchString(n.before) {
		if v, found := m.pairValue(n); found {
			return v, true
		}
	}
	if strings.HasSuffix(n.before, "<") {
		if v, found := m.elementValue(n); found {
			return v, true
		}
	}
	if notAssigned().MatchString(n.before) {
		return value{}, false
	}
	for _, lead := range []*regexp.Regexp{assignment(), declaration(), fallback(), call(), spaces(), nextArgument()} {
		start, found := m.skip(n.to, lead)
		if !found {
			continue
		}
		if literal, found := m.quotedAt(n, start); found {
			return value{literal, m.isDoubtful(n, lead, start)}, true
		}
	}
	return m.bareValue(n)
}

// isDoubtful reports whether the string after the lead may well be something else than the name's value.
func (m *masker) isDoubtful(n name, lead *regexp.Regexp, start int) bool {
	switch lead {
	case call():
		return slices.ContainsFunc(n.words, func(word string) bool { return lookupVerbs[word] })
	case nextArgument():
		isOption := m.text[n.from] == '-'
		return !isOption && !firstArgument().MatchString(n.before) // Otherwise a list of names.
	case spaces():
		isVerb := m.at(n.span) == "pass" && beforeVerb().MatchString(n.before)
		return isVerb || m.text[start] == '`' // Go's struct tags, and code in Markdown.
	}
	return false
}

// skip returns the offset after the pattern, if the text has it at from.
func (m *masker) skip(from int, pattern *regexp.Regexp) (int, bool) {
	match := pattern.FindStringIndex(m.ahead(from))
	if match == nil {
		return from, false
	}
	return from + match[1], true
}

// pairValue reads the value of a pair whose name is one field and whose value is another.
func (m *masker) pairValue(n name) (value, bool) {
	if start, found := m.skip(n.to, pairedValue()); found {
		if literal, found := m.quotedAt(n, start); found {
			return value{span: literal}, true
		}
		if m.text[start-1] == '>' {
			return value{span: span{start, m.until(start, "<\n")}}, true
		}
		if m.syntax == code {
			return value{}, false
		}
		if strings.Contains(m.text[n.to:start], "\n") {
			return value{span: m.restOfLine(start)}, true
		}
		return value{span: m.word(start, ",}")}, true
	}
	if match := valueFirst().FindStringSubmatchIndex(n.before); match != nil {
		offset := n.from - len(n.before)
		return value{span: span{offset + match[2], offset + match[3]}}, true
	}
	return m.elementValue(n)
}

// elementValue reads the text of an XML element.
func (m *masker) elementValue(n name) (value, bool) {
	start, found := m.skip(n.to, elementText())
	if !found {
		return value{}, false
	}
	end := m.until(start, "<>")
	text := strings.TrimRight(strings.TrimSuffix(m.text[start:end], "]]"), " \t\n")
	closed := strings.HasPrefix(m.text[end:], "</") || strings.HasPrefix(m.text[end:], "></")
	return value{span: span{start, start + len(text)}}, closed
}

// literalStart matches up to a string's first character: any conversions around it, its prefix, and its quote.
var literalStart = lazy.Regexp(`^(?:(?:new )?(?:\[\]byte|String(?:::from)?|Some|Secret\w*(?:::new|::from)?|Buffer\.from|aws\.String|bytes|_T|TEXT)?\(\s*|` +
	`ConvertTo-SecureString (?:-String )?){0,2}(?:[rbuRBULNf@]{1,2}#?)?("""|'''|\\?["']|\x60)`)

// quotedAt returns the inside of the string that begins at start.
func (m *masker) quotedAt(n name, start int) (span, bool) {
	match := literalStart().FindStringSubmatchIndex(m.ahead(start))
	if match == nil || start+match[1] == len(m.text) {
		return span{}, false
	}
	quoteAt, from := start+match[2], start+match[3]
	quote := m.text[quoteAt:from]
	// In `"password: " + password`, the quote ends the string that the name is in.
	open := m.quoteAfter(n.quote, span{n.to, quoteAt})
	next := m.text[from]
	if open != 0 && (open == quote[0] && !isAlnum(next) || open == next) {
		return span{}, false
	}
	to, closed := m.stringEnd(from, quote)
	// A string on a later line that a colon follows is the next key.
	isKey := strings.Contains(m.text[n.to:from], "\n") && strings.HasPrefix(m.text[to:], quote+":")
	if !closed || isKey {
		return span{}, false
	}
	return span{from, m.lastPartEnd(to, quote)}, true
}

// stringEnd finds the quote that ends a string.
func (m *masker) stringEnd(from int, quote string) (int, bool) {
	spansLines := len(quote) == 3 || quote == "`" && m.syntax == code
	for i := from; i < len(m.text); i++ {
		switch {
		case strings.HasPrefix(m.text[i:], quote):
			return i, true
		case m.text[i] == '\n' && !spansLines:
			// In a raw string a backslash escapes nothing, so the first quote was the end.
			length := strings.Index(m.text[from:i], quote)
			return from + max(length, 0), length >= 0
		case m.text[i] == '\\':
			i++
		}
	}
	return from, false
}

// nextPart leads from the end of one string into another that continues it: "a" + "b", or SQL's doubled quote.
var nextPart = lazy.Regexp(`^(?:"\s*\+\s*"|'\s*\+\s*'|''|"")`)

func (m *masker) lastPartEnd(end int, quote string) int {
	for len(quote) == 1 {
		from, continues := m.skip(end, nextPart())
		if !continues {
			break
		}
		to, closed := m.stringEnd(from, quote)
		if !closed {
			break
		}
		end = to
	}
	return end
}
