package mask

import (
	"slices"
	"strings"
	"unicode"

	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
)

// longestJudged bounds the work for one name. A longer word is hidden without a closer look.
const longestJudged = 400

var (
	// A reference stands for a value that is kept elsewhere, or that the reader is to fill in.
	reference = lazy.Regexp(`\$\{.*\}|\{\{|#\{.*\}|^\$\$?[({]|^\$(?:HOME|PWD)/|<%|<\?|^\$[A-Z_][A-Z\d_]*$|^\$[a-z_:A-Z]+$|^\$\d$|^%[\w~]+%$|` +
		`^%(?:\(\w+\))?[a-z](?:$|\W)|^\{[\w.\[\]()'"]*\}$|^<[\w .-]+>$|^@[\w.]+@$|^[:@*&][A-Za-z_]+$|^![A-Za-z]+ |^\?$|^[~^]\d+\.\d`)
	location = lazy.Regexp(`^(?:[a-z]+://|classpath:|file:|(?:\.{0,2}|~)/[a-z_.:{}/-]+\d?[a-z_.:{}/-]*$)`)
	// prefixOfSecret is the part of a value that may stay: a scheme, or the variable that a default is for.
	prefixOfSecret = lazy.Regexp(`^(?:(?i:bearer|basic|token) +|\$\{[\w.]+:[-=]?)`)
	// nonValues stand where a value would, to switch a setting or to give its type.
	nonValues = lists.WordSet(`true false null nil none undefined yes no on off str string text int bool boolean required optional
		write read inherit`)
	plainWords = lazy.Regexp(`^(?:[A-Za-z][a-z]*|[A-Z]+)(?:[._-]?[A-Z][a-z]+|[._-](?:[a-z]+|[A-Z]+))*$`)
)

// secretPart narrows "Bearer abc" and "${NAME:-abc}" to abc.
func (m *masker) secretPart(s span) span {
	text := m.at(s)
	prefix := prefixOfSecret().FindString(text)
	switch {
	case prefix == "", strings.Contains(text[len(prefix):], " "):
		return s
	case prefix[0] != '$':
		return span{s.from + len(prefix), s.to}
	case strings.HasSuffix(text, "}"):
		return span{s.from + len(prefix), s.to - 1}
	}
	return s
}

// isSecret decides on a literal that stands beside a name.
func isSecret(n name, text string, doubtful bool) bool {
	const shortestToken = 6
	isOneWord := isOneWordEachLine(text)
	if len(text) >= longestJudged && isOneWord {
		return true
	}
	if !strings.ContainsFunc(text, isASCIIAlnum) || reference().MatchString(text) || location().MatchString(text) {
		return false
	}
	if nonValues[strings.ToLower(text)] || repeatsName(n, text) {
		return false
	}
	switch {
	case n.grade == mention:
		return isOneWord && looksRandom(n, text)
	case doubtful:
		return isOneWord && looksChosen(text)
	case n.grade == password:
		return !isMessage(text)
	}
	return isOneWord && len(text) >= shortestToken && !isMessage(text) && !isParserToken(n, text) && !namesAHeader(text)
}

var headerWords = lists.WordSet("x authorization auth api access key token")

// namesAHeader finds where a token is sent, as in ApiKey("X-Api-Key"), which is not the token.
func namesAHeader(text string) bool {
	isOther := func(word string) bool { return !headerWords[word] }
	return plainWords().MatchString(text) && !slices.ContainsFunc(wordsOf(text), isOther)
}

// isParserToken finds words under a name such as token or lastToken. The choices for a
// fetch's "credentials" are of the same kind.
func isParserToken(n name, text string) bool {
	const longestWords = 24
	isVague := len(n.words) == 1 && n.words[0] != "authorization" || parserWords[n.words[max(len(n.words)-2, 0)]]
	return isVague && len(text) < longestWords && plainWords().MatchString(text)
}

func isOneWordEachLine(text string) bool {
	for line := range strings.Lines(text) {
		if strings.ContainsAny(strings.TrimSpace(line), " \t") {
			return false
		}
	}
	return true
}

func isASCIIAlnum(r rune) bool { return r < 0x80 && isAlnum(byte(r)) }

// repeatsName finds a constant or a label, as in DB_PASSWORD = "db.password".
func repeatsName(n name, text string) bool {
	return !strings.ContainsAny(text, "0123456789") && slices.Equal(wordsOf(text), n.words)
}

// isMessage finds a sentence about a password, such as a prompt or its translation.
// "my secret words" is not written as a sentence is, so it counts as a password.
func isMessage(text string) bool {
	isChinese := strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	hasFullStop := strings.ContainsAny(text[len(text)-1:], ".?:")
	isSentence := isChinese || strings.Contains(text, " ") && (isUpper(text[0]) || hasFullStop)
	isLongSentence := hasFullStop && strings.Count(text, " ") >= 5
	return isLongSentence || isSentence && mentionsSecret(strings.ToLower(text))
}

// looksChosen tells "hunter2" and "123456" from a word or a variable.
func looksChosen(text string) bool {
	const shortest = 6
	isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 })
	return len(text) >= shortest && isASCII && strings.ContainsAny(text, "0123456789")
}

// looksRandom tells a generated key from a name with a number in it, by how often letters and digits alternate.
func looksRandom(n name, text string) bool {
	shortest, fewestChanges := 16, 5
	if mentionsSecret(strings.Join(n.words, "")) {
		shortest, fewestChanges = 8, 3
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		previous, c := text[i-1], text[i]
		if isLetter(previous) && isDigit(c) || isDigit(previous) && isLetter(c) {
			changes++
		}
	}
	isPattern := strings.ContainsAny(text, `[]\`)
	return len(text) >= shortest && changes >= fewestChanges && !isPattern
}
