package search

import (
	"cmp"
	"slices"
	"strings"
)

// signal is one measure of how well a file fits a query. A file's score is their weighted sum.
type signal int

const (
	// BM25 in each field, in the order of the fields.
	sigBody signal = iota
	sigSymbols
	sigName
	sigFolder
	sigEntry
	// The file defines a word of the query, or a compound.
	sigDefines
	sigDefinesCompound
	// The words are frequent in the file, however long it is.
	sigFrequency
	// The words are close together.
	sigPassage
	// The query stands in the file letter for letter, as a pasted message does.
	sigQuoted
	// The words are most of the file's name.
	sigWholeName
	// The words are inside longer ones in the path, as "proxy" is in "reverseproxy".
	sigInsideName
	sigInsideFolder
	// The subjects of the file's commits have the words: all of them together, and the best one.
	sigSubjects
	sigBestCommit
	// The file has often changed, or has changed just now.
	sigActive
	sigHot
	// One of the best files imports it.
	sigImported
	// The file is not source code, in the order of the kinds.
	sigTest
	sigDocument
	sigConfig
	sigBulk
	// The query asks for the file's kind.
	sigAskedDocument
	sigAskedOther
	signalCount
)

// docs/search.md says how these were chosen.
var weights = [signalCount]float64{
	sigBody: 4.5, sigSymbols: 3, sigName: 4, sigFolder: 3, sigEntry: 8, sigDefines: 1, sigDefinesCompound: 4.5,
	sigFrequency: 2, sigPassage: 3, sigQuoted: 5, sigWholeName: 1.25, sigInsideName: 3.5, sigInsideFolder: 1.5,
	sigSubjects: 4.5, sigBestCommit: 2, sigActive: 0.15, sigHot: 0.8, sigImported: 2.5,
	sigTest: -1, sigDocument: -2, sigConfig: -1.8, sigBulk: -4, sigAskedDocument: 2.4, sigAskedOther: 1.7,
}

const (
	// shortlist is how many files get the costlier signals.
	shortlist = 300
	// readForQuotes is how many of those that have every word are read, to see if they have the query.
	readForQuotes = 24
	// followedImporters is how many of the best files pass some of their score to what they import.
	followedImporters = 12
)

type candidate struct {
	*file
	id      int32
	score   float64
	signals [signalCount]float64
	// words has, for each field, a bit for each of the query's first 64 words that is there.
	words [fieldCount]uint64
	// hasKeyword is set once the file matches more than a filler.
	hasKeyword bool
	// These explain sigBestCommit and sigImported.
	subject, importer string
}

type ranking struct {
	corpus   *corpus
	scanner  scanner
	words    []word
	postings [][]posting
	// rarity says how much each word tells, scaled so that long and short queries score alike.
	rarity []float64
	best   []*candidate
	byID   []*candidate
}

// rank orders the files that match. The postings are those of termsOf(words).
func rank(c *corpus, scanner scanner, query string, words []word, postings [][]posting) *ranking {
	r := &ranking{corpus: c, scanner: scanner, words: words, postings: postings, byID: make([]*candidate, len(c.files))}
	r.weighWords()
	r.addFields()
	r.addHistory()
	if slices.ContainsFunc(words, word.isKeyword) {
		r.best = slices.DeleteFunc(r.best, func(x *candidate) bool { return !x.hasKeyword })
	}
	r.addPriors()
	r.sort()
	r.best = r.best[:min(len(r.best), shortlist)]
	r.addPassages()
	r.addInsidePaths()
	r.sort()
	r.addQuotes(query)
	r.addImports()
	r.sort()
	return r
}

func (r *ranking) list(word int, f field) []posting { return r.postings[word*int(fieldCount)+int(f)] }

// candidate finds or adds the file that a word has matched.
func (r *ranking) candidate(id int32, by word) *candidate {
	x := r.byID[id]
	if x == nil {
		x = &candidate{file: &r.corpus.files[id], id: id}
		r.byID[id] = x
		r.best = append(r.best, x)
	}
	x.hasKeyword = x.hasKeyword || by.weight == 1
	return x
}

func (r *ranking) sort() {
	for _, x := range r.best {
		x.score = 0
		for s := range signalCount {
			x.score += weights[s] * x.signals[s]
		}
	}
	slices.SortFunc(r.best, func(a, b *candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return strings.Compare(a.Path, b.Path)
	})
}

// reasons names the signals that added most to a score.
func (r *ranking) reasons(x *candidate) []Clue {
	const most = 3
	// A clue with less than this share of the strongest one's score is left out.
	const slight = 0.15
	type weighed struct {
		Clue
		score float64
	}
	var all []weighed
	add := func(name, detail string, signals ...signal) {
		reason := weighed{Clue: Clue{name, detail}}
		for _, s := range signals {
			reason.score += weights[s] * x.signals[s]
		}
		if reason.score > 0 && (detail != "" || name == "recent") {
			all = append(all, reason)
		}
	}
	add("text", r.spell(x.words[inBody]), sigBody, sigFrequency, sigPassage, sigQuoted)
	add("symbol", r.spell(x.words[inSymbols]|x.words[inDefinitions]), sigSymbols, sigDefines, sigDefinesCompound)
	add("path", r.spell(x.words[inName]|x.words[inFolder]), sigName, sigFolder, sigWholeName, sigInsideName, sigInsideFolder)
	add("entry", r.spell(x.words[inEntry]), sigEntry)
	add("history", x.subject, sigSubjects, sigBestCommit)
	add("import", x.importer, sigImported)
	slices.SortStableFunc(all, func(a, b weighed) int { return cmp.Compare(b.score, a.score) })
	if x.hot > 1 {
		add("recent", "", sigHot)
	}
	reasons := []Clue{}
	for _, reason := range all[:min(len(all), most)] {
		if reason.score >= slight*all[0].score {
			reasons = append(reasons, reason.Clue)
		}
	}
	return reasons
}

// spell lists the words whose bits are set, leaving out fillers and compounds if there is anything else.
func (r *ranking) spell(bits uint64) string {
	var plain, all []string
	for i, w := range r.words {
		if bits>>i&1 == 1 {
			all = append(all, w.text)
			if w.isKeyword() {
				plain = append(plain, w.text)
			}
		}
	}
	if plain == nil {
		plain = all
	}
	return shorten(strings.Join(plain, ", "), 0, excerptWidth)
}
