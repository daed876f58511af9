package search

import (
	"hash/fnv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// A term is the hash of a stemmed word, so the index holds no source text.
type term uint64

// field is the part of a file in which a word was found.
type field int

const (
	inBody field = iota
	inSymbols
	inName
	inFolder
	inEntry
	// inDefinitions has the names of symbols whole.
	inDefinitions
	fieldCount
)

// in gives the term under which a word is stored for one field.
func (t term) in(f field) term { return t + term(f)*0x9e3779b97f4a7c15 }

func stemOf(word string) string {
	if len(word) > 2 && word[len(word)-1] < utf8.RuneSelf {
		stemmer := snowballstem.NewEnv(word)
		english.Stem(stemmer)
		return stemmer.Current()
	}
	return word
}

func termOf(word string) term {
	hash := fnv.New64a()
	hash.Write([]byte(stemOf(word)))
	return term(hash.Sum64())
}

// vocabulary remembers terms, because stemming costs far more than a look-up.
type vocabulary map[string]term

func (v vocabulary) term(word []byte) term {
	t, known := v[string(word)]
	if !known {
		t = termOf(string(word))
		v[string(word)] = t
	}
	return t
}

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	ideograph
)

var asciiClass = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r):
		return other
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return ideograph
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}

func classAt(text []byte, at int) (c class, size int) {
	if at >= len(text) {
		return other, 0
	}
	if text[at] < utf8.RuneSelf {
		return asciiClass[text[at]], 1
	}
	r, size := utf8.DecodeRune(text[at:])
	return classOf(r), size
}

// eachWord yields the words of text in lower case, with identifiers split, and each Chinese
// character as a word. Neighbours in one identifier are yielded again as a pair, which is how
// "sourcemap" finds sourceMap and how a Chinese word is found without a dictionary. In prose,
// neighbours across a space pair up too. The word is valid only during the call.
func eachWord(text []byte, prose bool, yield func(word []byte, at int, pair bool)) {
	// buffer holds the previous word, while it can pair up, and then this one.
	buffer := make([]byte, 0, 128)
	previousEnd, previousWide := 0, false
	for at := 0; at < len(text); {
		c, size := classAt(text, at)
		if c == other {
			at += size
			continue
		}
		gap := at - previousEnd
		if gap > 0 {
			if noise := noiseAt(text[at:]); noise > 0 {
				at += noise
				continue
			}
		}
		joins := gap == 0 || gap == 1 && isJoiner(text[at-1], prose)
		if !joins || previousWide != (c == ideograph) {
			buffer = buffer[:0]
		}
		end, before := wordEnd(text, at+size, c), len(buffer)
		buffer = appendLower(buffer, text[at:end])
		if len(buffer)-before > 1 {
			yield(buffer[before:], at, false)
		}
		if before > 0 {
			yield(buffer, at, true)
			buffer = buffer[:copy(buffer, buffer[before:])]
		}
		at = end
		previousEnd = end
		previousWide = c == ideograph
	}
}

// isJoiner reports whether two words with only this between them make a pair.
func isJoiner(c byte, prose bool) bool {
	return c == '_' || c == '-' || prose && (c == ' ' || c == '.')
}

// noiseAt gives the length of a hash or a run of Base64, whose pieces nobody looks for.
func noiseAt(text []byte) int {
	const longRun, manyDigits = 32, 4
	length, digits := 0, 0
	for ; length < len(text) && text[length] < utf8.RuneSelf && asciiClass[text[length]] != other; length++ {
		if asciiClass[text[length]] == digit {
			digits++
		}
	}
	if length < longRun || digits < manyDigits {
		return 0
	}
	return length
}

func wordEnd(text []byte, at int, first class) int {
	if first == ideograph {
		return at
	}
	if next, _ := classAt(text, at); first == upper && next == lower {
		first = lower
	}
	for {
		c, size := classAt(text, at)
		if c != first {
			return at
		}
		if c == upper {
			// The last capital of "HTTPServer" starts the next word, but "URLs" is one.
			if next, _ := classAt(text, at+size); next == lower {
				if after, _ := classAt(text, at+size+1); text[at+size] == 's' && after != lower {
					return at + size + 1
				}
				return at
			}
		}
		at += size
	}
}

// unsplit writes an identifier as one word, so that get_user and getUser are the same.
func unsplit(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

func appendLower(to, word []byte) []byte {
	for i, b := range word {
		if b >= utf8.RuneSelf {
			for _, r := range string(word[i:]) {
				to = utf8.AppendRune(to, unicode.ToLower(r))
			}
			break
		}
		to = append(to, b|0x20) // Digits have this bit already.
	}
	return to
}
