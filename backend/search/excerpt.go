package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"aocitray/backend/index"
	"aocitray/backend/platform/parallel"
)

const (
	excerptLines = 3
	excerptWidth = 160
	entryWidth   = 1200
)

// hits reads the best files as they are now, and passes over any that may no longer be read.
func (r *ranking) hits(entries map[string]index.Entry, limit int) []Hit {
	hits := make([]Hit, 0, limit)
	for rest := r.best; len(rest) > 0 && len(hits) < limit; {
		batch := make([]Hit, min(limit-len(hits), len(rest)))
		parallel.For(len(batch), func(_, i int) { batch[i] = r.hit(rest[i], entries[rest[i].Path]) })
		rest = rest[len(batch):]
		hits = append(hits, slices.DeleteFunc(batch, func(hit Hit) bool { return hit.Path == "" })...)
	}
	return hits
}

// hit has no path if the file cannot be read.
func (r *ranking) hit(x *candidate, entry index.Entry) Hit {
	file, err := r.scanner.Read(x.Path)
	if err != nil {
		return Hit{}
	}
	hit := r.excerpt([]byte(file.Text), x.Kind)
	hit.Path = x.Path
	hit.Why = r.reasons(x)
	hit.Entry = shorten(entry.Text, 0, entryWidth)
	return hit
}

// lineMatch is the query's words on a line, a bit each, and where the rarest is.
type lineMatch struct {
	words  uint64
	column int
	rarity float64
}

// excerpt cuts the best lines from a text, and names the symbol around them.
func (r *ranking) excerpt(text []byte, k kind) Hit {
	lines := bytes.Split(bytes.TrimRight(text, "\n"), []byte("\n"))
	matches := r.matchLines(lines)
	symbols := outline(lines, k)
	first := r.bestLine(matches, symbols)
	last := min(first+excerptLines, len(lines)) - 1
	for last > first && len(bytes.TrimSpace(lines[last])) == 0 {
		last--
	}
	hit := Hit{StartLine: first + 1, EndLine: last + 1, ExcerptLine: first + 1, Excerpt: show(lines[first:last+1], matches[first:])}
	if i := symbolAt(lines, symbols, first, k); i >= 0 {
		hit.Symbol = shorten(symbols[i].name, 0, excerptWidth)
		hit.StartLine = min(symbols[i].line, first) + 1
		hit.EndLine = lastLine(lines, symbols, i, k) + 1
	}
	return hit
}

// bestLine picks the start of the lines that have most of the query, and prefers a definition to a use.
func (r *ranking) bestLine(matches []lineMatch, symbols []symbol) int {
	names := make([][]byte, len(matches))
	for _, s := range symbols {
		if matches[s.line].words != 0 {
			names[s.line] = []byte(s.name)
		}
	}
	inNames := r.matchLines(names)
	best, bestWorth := 0, 0.0
	for at, match := range matches {
		if match.words == 0 {
			continue
		}
		var inExcerpt uint64
		for _, m := range matches[at:min(at+excerptLines, len(matches))] {
			inExcerpt |= m.words
		}
		worth := r.worth(inExcerpt) + r.worth(match.words)/4 + r.worth(inNames[at].words)/2
		if worth > bestWorth {
			best, bestWorth = at, worth
		}
	}
	return best
}

// symbolAt finds the symbol whose comment is at the line, or else the innermost around it.
func symbolAt(lines [][]byte, symbols []symbol, line int, k kind) int {
	next, _ := slices.BinarySearchFunc(symbols, line+1, func(s symbol, line int) int { return s.line - line })
	isCode := func(text []byte) bool { return bytes.IndexAny(bytes.TrimSpace(text), "/*#@") != 0 }
	if k != kindDocument && next < len(symbols) && !slices.ContainsFunc(lines[line:symbols[next].line], isCode) {
		return next
	}
	for i := next - 1; i >= 0; i-- {
		if lastLine(lines, symbols, i, k) >= line {
			return i
		}
	}
	return -1
}

func (r *ranking) matchLines(lines [][]byte) []lineMatch {
	// A stem differs from the start of its word in two letters at most, so few words need stemming.
	var starts [256][][]byte
	wanted := map[term]int{}
	for i, w := range r.words[:min(len(r.words), 64)] {
		stem := []byte(stemOf(w.text))
		start := stem[:max(len(stem)-2, min(len(stem), 2))]
		starts[stem[0]] = append(starts[stem[0]], start)
		wanted[w.term] = i
	}
	matches, known := make([]lineMatch, len(lines)), vocabulary{}
	for at, line := range lines {
		eachWord(line, false, func(word []byte, column int, _ bool) {
			if !slices.ContainsFunc(starts[word[0]], func(start []byte) bool { return bytes.HasPrefix(word, start) }) {
				return
			}
			if i, found := wanted[known.term(word)]; found {
				m := &matches[at]
				m.words |= 1 << i
				if r.rarity[i] > m.rarity {
					m.column, m.rarity = column, r.rarity[i]
				}
			}
		})
	}
	return matches
}

// worth sums the rarity of the words whose bits are set.
func (r *ranking) worth(words uint64) (sum float64) {
	for i, rarity := range r.rarity {
		sum += rarity * float64(words>>i&1)
	}
	return sum
}

// show drops the lines' common indentation, and cuts each long one down to its match.
func show(lines [][]byte, matches []lineMatch) string {
	margin := indentOf(lines[0])
	for _, line := range lines {
		if len(bytes.TrimSpace(line)) > 0 {
			margin = min(margin, indentOf(line))
		}
	}
	shown := make([]string, len(lines))
	for i, line := range lines {
		line = bytes.TrimRight(line[min(margin, indentOf(line)):], " \t")
		shown[i] = shorten(string(line), matches[i].column-margin, excerptWidth)
	}
	return strings.Join(shown, "\n")
}

// shorten keeps width characters around the byte at focus, and drops those that steer a terminal.
func shorten(text string, focus, width int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' || r >= 0x7f && r < 0xa0 {
			return ' '
		}
		return r
	}, text))
	if len(runes) <= width {
		return string(runes)
	}
	focus = max(0, min(focus, len(text)))
	centre := utf8.RuneCountInString(text[:focus])
	from := max(0, min(centre-width/2, len(runes)-width))
	short := string(runes[from : from+width])
	if from > 0 {
		short = "…" + short
	}
	if from+width < len(runes) {
		short += "…"
	}
	return short
}
