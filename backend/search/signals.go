package search

import (
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"aocitray/backend/platform/parallel"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// The summed rarity of an ordinary query's words, among files and among commit subjects, and
// the terms in an ordinary subject. They only keep the signals near 1.
const (
	usualRarity        = 10
	usualSubjectRarity = 20
	usualSubjectLength = 14
)

// idf is BM25's measure of how rare a word is.
func idf(having, of int) float64 {
	return math.Log(1 + (float64(of-having)+0.5)/(float64(having)+0.5))
}

// weighWords discounts the words that are common in files, and those that are common in commit
// subjects: "fix" and "support" say what is being done, not where.
func (r *ranking) weighWords() {
	const discount, evenness, leastCommits = 0.7, 0.4, 100
	c, total := r.corpus, 0.0
	commits := len(c.commits) + leastCommits
	for i, w := range r.words {
		having := len(r.list(i, inBody))
		inFiles := idf(having, len(c.files))
		inSubjects := idf(len(c.subjects[w.term]), commits) / idf(0, commits)
		rarity := w.weight * inFiles * math.Pow(inSubjects, discount)
		r.rarity = append(r.rarity, rarity)
		if !w.compound && having > 0 {
			total += rarity
		}
	}
	for i := range r.rarity {
		r.rarity[i] /= usualRarity * math.Pow(max(total, 1)/usualRarity, evenness)
	}
}

// addFields scores the words in each field of each file.
func (r *ranking) addFields() {
	files := len(r.corpus.files)
	for i, w := range r.words {
		for f := range fieldCount {
			list := r.list(i, f)
			// A word may be everywhere in text and yet rare in names.
			rarity := r.rarity[i] * (1 + idf(len(list), files)/idf(len(r.list(i, inBody)), files)) / 2
			for _, p := range list {
				x := r.candidate(int32(p.file), w)
				x.words[f] |= 1 << i
				r.addMatch(x, w, f, float64(p.count), rarity, len(list))
			}
		}
	}
}

func (r *ranking) addMatch(x *candidate, w word, f field, count, rarity float64, having int) {
	const compoundWeight = 0.25 // Its parts have been counted.
	if f == inDefinitions {
		s := sigDefines
		if w.compound {
			s = sigDefinesCompound
		}
		x.signals[s] += w.weight / math.Sqrt(float64(having*len(r.words)))
		return
	}
	length := float64(x.Lengths[f])
	bm25 := rarity * count / (count + saturation*(1-lengthWeight+lengthWeight*length/r.corpus.meanLength[f]))
	switch {
	case w.compound:
		bm25 *= compoundWeight
	case f == inBody:
		x.signals[sigFrequency] += rarity * math.Log1p(count) / 4
	case f == inName:
		x.signals[sigWholeName] += w.weight * min(idf(having, len(r.corpus.files))/4, 1) / max(length-1, 1) // Less the extension.
	}
	x.signals[sigBody+signal(f)] += bm25
}

// addHistory scores the subjects of each file's commits: all of them together, and the best one.
func (r *ranking) addHistory() {
	c := r.corpus
	likeness, total := make([]float64, len(c.commits)), 0.0
	for _, w := range r.words {
		rarity := w.weight * idf(len(c.subjects[w.term]), len(c.commits))
		if w.compound {
			rarity /= 2
		} else {
			total += rarity
		}
		shares := map[int32]float64{}
		for _, age := range c.subjects[w.term] {
			likeness[age] += rarity
			for _, id := range c.commits[age].Files {
				shares[id] += c.commits[age].share()
			}
		}
		for id, share := range shares {
			// A file that is in many commits needs more of them to have the word.
			x := r.candidate(id, w)
			x.signals[sigSubjects] += rarity / usualSubjectRarity * share / (share + 0.5 + x.commits/20)
		}
	}
	for age, commit := range c.commits {
		if likeness[age] == 0 {
			continue
		}
		wordiness := 0.7 + 0.3*float64(len(commit.Terms))/usualSubjectLength
		fit := likeness[age] * math.Sqrt(commit.share()/(max(total, 1)*usualSubjectRarity)) / wordiness
		for _, id := range commit.Files {
			x := r.byID[id]
			if fit > x.signals[sigBestCommit] {
				x.signals[sigBestCommit] = fit
				x.subject = commit.Subject
			}
		}
	}
}

// addPriors scores what does not depend on the words: how often a file changes, and its kind.
func (r *ranking) addPriors() {
	var asked [kindBulk + 1]bool
	for k := range kindWords {
		asked[k] = asksFor(r.words, k)
	}
	for _, x := range r.best {
		x.signals[sigActive] = math.Log1p(10 * x.active)
		x.signals[sigHot] = math.Log1p(x.hot)
		if x.Kind != kindCode {
			x.signals[sigTest+signal(x.Kind-kindTest)] = 1
		}
		if asked[x.Kind] && x.Kind == kindDocument {
			x.signals[sigAskedDocument] = 1
		} else if asked[x.Kind] {
			x.signals[sigAskedOther] = 1
		}
	}
}

// addPassages scores the stretch of each file that has most of the words.
func (r *ranking) addPassages() {
	sums := make([]*[passagesPerFile]float64, len(r.byID))
	for _, x := range r.best {
		sums[x.id] = new([passagesPerFile]float64)
	}
	for i, rarity := range r.rarity {
		for _, p := range r.list(i, inBody) {
			if sum := sums[p.file]; sum != nil {
				for passage := range sum {
					sum[passage] += rarity * float64(p.passages>>passage&1)
				}
			}
		}
	}
	for _, x := range r.best {
		x.signals[sigPassage] = slices.Max(sums[x.id][:])
	}
}

// addInsidePaths finds words inside longer ones in a path, as "proxy" is in "reverseproxy".
func (r *ranking) addInsidePaths() {
	const shortest = 3
	stems := make([]string, len(r.words))
	for i, w := range r.words {
		stems[i] = strings.TrimSuffix(stemOf(w.text), "i") // The stem of "proxy" is "proxi".
	}
	for _, x := range r.best {
		folder, name := path.Split(strings.ToLower(x.Path))
		for i, w := range r.words {
			if len(stems[i]) < shortest || w.weight < 1 || w.compound {
				continue
			}
			if x.words[inName]>>i&1 == 0 && strings.Contains(name, stems[i]) {
				x.signals[sigInsideName] += r.rarity[i]
				x.words[inName] |= 1 << i
			}
			if x.words[inFolder]>>i&1 == 0 && strings.Contains(folder, stems[i]) {
				x.signals[sigInsideFolder] += r.rarity[i]
				x.words[inFolder] |= 1 << i
			}
		}
	}
}

// addQuotes reads the best files that have every word, to see if they have the query letter for letter.
func (r *ranking) addQuotes(query string) {
	const longQuote = 4
	var all uint64
	for i, w := range r.words {
		if !w.compound {
			all |= 1 << i
		}
	}
	var complete []*candidate
	for _, x := range r.best {
		if x.words[inBody]&all == all && len(complete) < readForQuotes && bits.OnesCount64(all) > 1 {
			complete = append(complete, x)
		}
	}
	quote := strings.Trim(query, " \t\r\n\"'`“”")
	// A longer quote is less likely to be there by chance.
	strength := float64(min(bits.OnesCount64(all), longQuote)-1) / (longQuote - 1)
	parallel.For(len(complete), func(_, i int) {
		file, err := r.scanner.Read(complete[i].Path)
		if err == nil && strings.Contains(file.Text, quote) {
			complete[i].signals[sigQuoted] = strength
		}
	})
}

// addImports passes some of the best files' scores on to the code that they import.
func (r *ranking) addImports() {
	for _, x := range r.best[:min(len(r.best), followedImporters)] {
		if x.Kind != kindCode && x.Kind != kindTest {
			continue
		}
		share := math.Exp((x.score-r.best[0].score)/2) / math.Sqrt(float64(len(x.Imports)+1))
		for _, target := range x.Imports {
			file, found := mainFile(r.corpus.imports.Resolve(x.Path, target))
			if !found {
				continue
			}
			imported := r.byID[r.corpus.byPath[file]]
			if imported != nil && imported != x && imported.Kind == kindCode && share > imported.signals[sigImported] {
				imported.signals[sigImported] = share
				imported.importer = x.Path
			}
		}
	}
}

// mainFile picks, of a package's several files, the one that is named after its folder.
func mainFile(files []string) (string, bool) {
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), path.Ext(file))
		if len(files) == 1 || name == path.Base(path.Dir(file)) {
			return file, true
		}
	}
	return "", false
}
