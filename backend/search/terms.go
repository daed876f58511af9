package search

// Notes are searched with the same splitting and stemming of words as files are. This file exports it.

// Asked is a word of a query.
type Asked struct {
	Term uint64
	// Weight is below 1 for a word that says little by itself.
	Weight float64
	// Keyword is false for fillers, single Chinese characters, and pairs of words.
	Keyword bool
}

// Ask splits a query as Search does, and refuses what Search refuses.
func Ask(query string) ([]Asked, error) {
	words, err := parseQuery(query)
	asked := make([]Asked, len(words))
	for i, w := range words {
		asked[i] = Asked{Term: uint64(w.term), Weight: w.weight, Keyword: w.isKeyword()}
	}
	return asked, err
}

// Splitter finds the terms of texts. It remembers words, so use one for many texts, in one goroutine.
type Splitter struct{ known vocabulary }

// Terms yields the term of each word in prose, and of each pair of neighbours.
func (s *Splitter) Terms(text string, yield func(term uint64)) {
	if s.known == nil {
		s.known = vocabulary{}
	}
	eachWord([]byte(text), true, func(word []byte, _ int, _ bool) { yield(uint64(s.known.term(word))) })
}
