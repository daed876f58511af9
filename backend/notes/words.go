package notes

import (
	"math"
	"slices"

	"aocitray/backend/platform/parallel"
	"aocitray/backend/search"
)

// words are the hashes of a note's terms, sorted. The last two bits of each say in which part of the
// note it stands. A field for that would double the memory that every search goes through.
type words []uint64

// The parts of a note, the most telling first.
const (
	inTitle = iota
	inSummary
	inBody
	partBits = 0b11
)

var partWeights = [...]float32{inTitle: 2, inSummary: 1.5, inBody: 1}

func wordsOf(note *Content, splitter *search.Splitter) words {
	all := words{}
	add := func(part uint64, texts ...string) {
		for _, text := range texts {
			splitter.Terms(text, func(term uint64) { all = append(all, term&^partBits|part) })
		}
	}
	add(inTitle, note.Title)
	add(inTitle, note.Tags...)
	add(inSummary, note.Summary)
	add(inBody, note.Body, string(note.Kind))
	add(inBody, note.Files...)
	slices.Sort(all)
	return slices.Clone(slices.CompactFunc(all, sameTerm))
}

func sameTerm(a, b uint64) bool { return a&^partBits == b&^partBits }

// weightOf gives the weight of the best part that has the term, or 0.
func (w words) weightOf(term uint64) float32 {
	at, _ := slices.BinarySearch(w, term&^partBits)
	if at == len(w) || !sameTerm(w[at], term) {
		return 0
	}
	return partWeights[w[at]&partBits]
}

// splitWords gives each note its words, once in its life in memory.
func splitWords(notes []*claim) {
	var unsplit []*record
	for _, note := range notes {
		if note.latest().words == nil {
			unsplit = append(unsplit, note.latest())
		}
	}
	var splitters [parallel.MaxWorkers]search.Splitter
	parallel.For(len(unsplit), func(worker, i int) { unsplit[i].words = wordsOf(unsplit[i].Note, &splitters[worker]) })
}

// occurrence is one of the asked words in one of the notes. Both are positions in their lists.
type occurrence struct {
	note, word int32
	weight     float32
}

// scores gives each note the sum, over the asked words that it has, of the word's weight times its rarity.
func scores(notes []*claim, asked []search.Asked) []float64 {
	splitWords(notes)
	hasKeywords := slices.ContainsFunc(asked, func(word search.Asked) bool { return word.Keyword })
	var found []occurrence
	notesWith := make([]int, len(asked))
	for n, note := range notes {
		has := note.latest().words
		before := len(found)
		// "The" and "how" alone make no match.
		matters := !hasKeywords
		for w, word := range asked {
			if weight := has.weightOf(word.Term); weight > 0 {
				found = append(found, occurrence{int32(n), int32(w), weight})
				notesWith[w]++
				matters = matters || word.Weight == 1
			}
		}
		if !matters {
			found = found[:before]
		}
	}

	worth := make([]float64, len(asked))
	for w, word := range asked {
		rarity := math.Log(1 + float64(len(notes))/float64(max(notesWith[w], 1)))
		worth[w] = word.Weight * rarity
	}
	totals := make([]float64, len(notes))
	for _, each := range found {
		totals[each.note] += float64(each.weight) * worth[each.word]
	}
	return totals
}
