package mask

import (
	"slices"
	"strings"

	"aocitray/backend/platform/lists"
)

// grade says how surely a name's value is a secret.
type grade int

const (
	ordinary grade = iota
	// A mention has a secret's word somewhere, as passwordField and cacheKey do. Its value
	// counts only if it looks random.
	mention
	// A token is issued by a program, so a short value or a sentence is not one.
	token
	// A password is chosen by a person, and can be anything.
	password
)

// name is a secret-like name, and what stands around it on its line.
type name struct {
	span
	words []string
	grade grade
	// before is the end of the line up to the name.
	before string
	// quote opened the string that the name is in, or is 0.
	quote     byte
	lineStart int
}

var (
	// Every secret-like name has one of these in it.
	stems        = []string{"pass", "pw", "secret", "token", "key", "credential", "auth", "identified"}
	chineseNames = []string{"密码", "口令", "密钥", "秘钥"}

	passwordEndings = strings.Fields(`password passwd passphrase passcode pwd secret requirepass masterauth dbpass storepass
		keypass secretkey masterkey encryptionkey encryptkey cipherkey signingkey signkey aeskey hmackey jwtkey sharedkey`)
	tokenEndings = strings.Fields(`token credential credentials authorization apikey appkey accesskey privatekey privkey
		authkey accountkey clientkey licensekey subscriptionkey`)
	mentionWords = lists.WordSet("key keys auth pass pw")
	// These words may follow a secret's name and leave its meaning as it is.
	neutralWords = lists.WordSet(`prod production dev development test staging local admin root default old new value val str string
		plain raw hash hex base b equals`)
	// With one of these words, a token is a parser's.
	parserWords = lists.WordSet("first last next prev previous current start end")
	// A function with such a name is given the name of a secret, not the secret.
	lookupVerbs = lists.WordSet("get read load fetch find lookup require delete remove has is assert")
)

// nameAround returns the name that has the offset in it.
func (m *masker) nameAround(offset int) name {
	n := name{span: span{offset, offset}}
	if m.text[offset] >= 0x80 {
		n.to += len(chineseNames[0])
		n.words, n.grade = []string{m.at(n.span)}, password
		return n
	}
	for n.from > 0 && isNamePart(m.text[n.from-1]) {
		n.from--
	}
	for n.to < len(m.text) && isNamePart(m.text[n.to]) {
		n.to++
	}
	n.words = wordsOf(m.at(n.span))
	n.grade = gradeOf(n.words)
	// A full stop or a dash after it is punctuation, and no value follows.
	if last := m.text[n.to-1]; last == '.' || last == '-' {
		n.grade = ordinary
	}
	return n
}

func isNamePart(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// wordsOf splits db.APIKey2 into db, api and key.
func wordsOf(text string) []string {
	var words []string
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && isUpper(text[i]) {
			i++
		}
		if i-start > 1 && i < len(text) && isLower(text[i]) {
			i-- // The last capital begins the next word.
		} else {
			for i < len(text) && isLower(text[i]) {
				i++
			}
		}
		if i == start {
			i++
			continue
		}
		words = append(words, strings.ToLower(text[start:i]))
	}
	return words
}

func gradeOf(words []string) grade {
	for len(words) > 1 && neutralWords[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	joined, last := strings.Join(words, ""), words[len(words)-1]
	endsWith := func(ending string) bool { return strings.HasSuffix(joined, ending) }
	switch {
	case last == "pass", last == "pw", last == "identified", slices.ContainsFunc(passwordEndings, endsWith):
		return password
	case slices.ContainsFunc(tokenEndings, endsWith):
		return token
	case mentionWords[last], mentionsSecret(joined):
		return mention
	}
	return ordinary
}

func mentionsSecret(lower string) bool {
	isIn := func(word string) bool { return strings.Contains(lower, word) }
	return slices.ContainsFunc(passwordEndings, isIn) || slices.ContainsFunc(tokenEndings, isIn) || slices.ContainsFunc(chineseNames, isIn)
}

// cursor is a place in the text, with what is known of its line.
type cursor struct {
	offset, lineStart int
	quote             byte
}

// place fills in what stands before the name. Names must be placed in the text's order.
func (m *masker) place(n *name) {
	const reach = 80
	c := &m.cursor
	if newline := strings.LastIndexByte(m.text[c.offset:n.from], '\n'); newline >= 0 {
		start := c.offset + newline + 1
		*c = cursor{offset: start, lineStart: start}
	}
	c.quote = m.quoteAfter(c.quote, span{c.offset, n.from})
	c.offset = n.from
	n.quote, n.lineStart = c.quote, c.lineStart
	n.before = m.text[max(c.lineStart, n.from-reach):n.from]
}

// quoteAfter returns the quote that is open after a stretch, given the one that was open before it.
func (m *masker) quoteAfter(open byte, stretch span) byte {
	for i := stretch.from; i < stretch.to; i++ {
		switch c := m.text[i]; {
		case c == '\\':
			i++
		case c == '\n', c == open:
			open = 0
		case open != 0:
		case c == '"', c == '`', c == '\'' && !m.isApostrophe(i):
			open = c
		}
	}
	return open
}

// isApostrophe tells the mark in "user's" and in Rust's &'static from the quote in f'text'.
func (m *masker) isApostrophe(i int) bool {
	if i < 2 {
		return false
	}
	previous := m.text[i-1]
	return previous == '&' || isLetter(previous) && isLetter(m.text[i-2])
}
