package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	excerptLines = 3
	excerptWidth = 160
	entryWidth   = 1200
)

// results reads the best files as they are now, and passes over any that may no longer be read.
func (r *ranking) results(entries map[string]string, limit int) []Result {
	results := make([]Result, 0, limit)
	for rest := r.best; len(rest) > 0 && len(results) < limit; {
		batch := make([]Result, min(limit-len(results), len(rest)))
		inParallel(len(batch), func(_, i int) {
			file := r.corpus.files[rest[i].id]
			if text, _ := readText(r.root, file.Path, maxFileSize); text != nil {
				batch[i] = r.excerpt(text, file.Kind)
				batch[i].Path, batch[i].Why, batch[i].Entry = file.Path, r.reasons(rest[i]), shorten(entries[file.Path], 0, entryWidth)
			}
		})
		rest = rest[len(batch):]
		results = append(results, slices.DeleteFunc(batch, func(result Result) bool { return result.Path == "" })...)
	}
	return results
}

// lineMatch is the query's words on a line, a bit each, and where the rarest is.
type lineMatch struct {
	words  uint64
	column int
	rarity float64
}

// excerpt picks the lines that have most of the query, and prefers a definition to a use.
func (r *ranking) excerpt(text []byte, k kind) Result {
	lines := bytes.Split(bytes.TrimRight(text, "\r\n"), []byte("\n"))
	matches, symbols := r.matchLines(lines), outline(lines, k)
	names := make([][]byte, len(lines))
	for _, s := range symbols {
		if matches[s.line].words != 0 {
			names[s.line] = []byte(s.name)
		}
	}
	named := r.matchLines(names)
	first, best := 0, 0.0
	for at, match := range matches {
		if match.words == 0 {
			continue
		}
		var near uint64
		for _, m := range matches[at:min(at+excerptLines, len(lines))] {
			near |= m.words
		}
		if worth := r.worth(near) + r.worth(match.words)/4 + r.worth(named[at].words)/2; worth > best {
			first, best = at, worth
		}
	}
	last := min(first+excerptLines, len(lines)) - 1
	for last > first && len(bytes.TrimSpace(lines[last])) == 0 {
		last--
	}
	result := Result{StartLine: first + 1, EndLine: last + 1, ExcerptLine: first + 1, Excerpt: show(lines[first:last+1], matches[first:], k)}
	if i := symbolAt(lines, symbols, first, k); i >= 0 {
		result.Symbol = shorten(redact(symbols[i].name, k), 0, excerptWidth)
		result.StartLine, result.EndLine = min(symbols[i].line, first)+1, lastLine(lines, symbols, i, k)+1
	}
	return result
}

// symbolAt finds the symbol whose comment is at the line, or else the innermost around it.
func symbolAt(lines [][]byte, symbols []symbol, line int, k kind) int {
	next, _ := slices.BinarySearchFunc(symbols, line+1, func(s symbol, line int) int { return s.line - line })
	isCode := func(text []byte) bool { return bytes.IndexAny(bytes.TrimSpace(text), "/*#@") != 0 }
	if k != document && next < len(symbols) && !slices.ContainsFunc(lines[line:symbols[next].line], isCode) {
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
		wanted[w.term], starts[stem[0]] = i, append(starts[stem[0]], stem[:max(len(stem)-2, min(len(stem), 2))])
	}
	matches, known := make([]lineMatch, len(lines)), vocabulary{}
	for at, line := range lines {
		eachWord(line, false, func(word []byte, column int, _ bool) {
			if !slices.ContainsFunc(starts[word[0]], func(start []byte) bool { return bytes.HasPrefix(word, start) }) {
				return
			}
			if i, found := wanted[known.term(word)]; found {
				m := &matches[at]
				if m.words |= 1 << i; r.rarity[i] > m.rarity {
					m.column, m.rarity = column, r.rarity[i]
				}
			}
		})
	}
	return matches
}

func (r *ranking) worth(words uint64) (sum float64) {
	for i, rarity := range r.rarity {
		sum += rarity * float64(words>>i&1)
	}
	return sum
}

func show(lines [][]byte, matches []lineMatch, k kind) string {
	const context = 4096 // Bytes around a match in which to look for credentials.
	margin := indentOf(lines[0])
	for _, line := range lines {
		if len(bytes.TrimSpace(line)) > 0 {
			margin = min(margin, indentOf(line))
		}
	}
	shown := make([]string, len(lines))
	for i, line := range lines {
		line = bytes.TrimRight(line[min(margin, indentOf(line)):], " \t\r")
		focus := min(max(matches[i].column-margin, 0), len(line))
		from, to := max(focus-context, 0), min(focus+context, len(line))
		shown[i] = shorten(redact(string(line[from:to]), k), focus-from, excerptWidth)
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
	from := max(0, min(utf8.RuneCountInString(text[:max(0, min(focus, len(text)))])-width/2, len(runes)-width))
	short := string(runes[from : from+width])
	if from > 0 {
		short = "…" + short
	}
	if from+width < len(runes) {
		short += "…"
	}
	return short
}
