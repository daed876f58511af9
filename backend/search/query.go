package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
)

// Limits of a query.
const (
	MaxQueryLength = 1000
	DefaultLimit   = 8
	MaxLimit       = 50
)

// word is a word of a query, or a compound: two neighbours, or a whole identifier.
type word struct {
	text     string
	term     term
	compound bool
	// weight is below 1 for what says little by itself.
	weight float64
}

// isKeyword is false for fillers and compounds.
func (w word) isKeyword() bool { return w.weight == 1 && !w.compound }

func newWord(text string, compound bool) word {
	w := word{text: text, term: termOf(text), compound: compound, weight: 1}
	if fillers[text] {
		w.weight = 0.1
	}
	if first, _ := classAt([]byte(text), 0); first == ideograph {
		// Most Chinese words have two characters, so a pair is a word and one character says little.
		w.compound = false
		if !compound || strings.ContainsAny(text, ideographFillers) {
			w.weight = 0.25
		}
	}
	return w
}

var (
	fillers = lists.WordSet(`the an of to in on at by for from with as is are was be been it its this that these and or but if when where
		which what who why how do does did can could should would will we our you your my me not no don doesn also only instead into than then there`)
	identifier = lazy.Regexp(`\w{2,}`)
)

// ideographFillers are characters that make a question, not its subject.
const ideographFillers = "的了是在吗呢哪怎么如何什"

func parseQuery(query string) ([]word, error) {
	query = strings.TrimSpace(query)
	if query == "" {
		return nil, fault.New("search_query_empty")
	}
	if len(query) > utf8.UTFMax*MaxQueryLength || utf8.RuneCountInString(query) > MaxQueryLength {
		return nil, fault.New("search_query_long", "limit", MaxQueryLength)
	}
	var words []word
	add := func(text string, compound bool) {
		w := newWord(text, compound)
		if len(text) > 1 && !slices.ContainsFunc(words, func(other word) bool { return other.term == w.term }) {
			words = append(words, w)
		}
	}
	singleSpaced := strings.Join(strings.Fields(query), " ")
	eachWord([]byte(singleSpaced), true, func(text []byte, _ int, pair bool) { add(string(text), pair) })
	for _, name := range identifier().FindAllString(query, -1) {
		add(unsplit(name), true)
	}
	if len(words) == 0 {
		return nil, fault.New("search_query_no_words")
	}
	return words, nil
}

// termsOf lists each word in each field, word by word.
func termsOf(words []word) []term {
	var terms []term
	for _, w := range words {
		for f := range fieldCount {
			terms = append(terms, w.term.in(f))
		}
	}
	return terms
}

// kindWords are the words with which people ask for a kind of file. "doi" and "cani" are the
// compounds of "do I" and "can I".
var kindWords = map[kind]map[string]bool{
	kindWithheld: nil,
	kindCode:     nil, // It comes first unasked.
	kindTest:     lists.WordSet("test tests testing 测试 用例"),
	kindDocument: lists.WordSet("doc docs documentation documented guide readme tutorial manual faq explained howto doi cani 文档 指南 手册 教程 说明"),
	kindConfig:   lists.WordSet("config configuration configured setting settings yaml yml toml json ini workflow ci dependency dependencies 配置 设置 依赖"),
	kindBulk:     lists.WordSet("changelog lockfile generated vendored snapshot translation translations"),
}

func asksFor(words []word, k kind) bool {
	return slices.ContainsFunc(words, func(w word) bool { return kindWords[k][w.text] })
}
