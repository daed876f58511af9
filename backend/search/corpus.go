package search

import (
	"math"
	"slices"

	"aocitray/backend/source"
)

// After this many newer commits, a commit counts half as much towards a file being active, or hot.
const (
	activeHalfLife = 300
	hotHalfLife    = 40
)

// corpus is what ranking knows before it sees a query. A file's id is its position in files.
type corpus struct {
	files  []file
	byPath map[string]int32
	// ids maps each segment's records to ids, or to -1 for those that are outdated or withheld.
	ids        map[*segment][]int32
	meanLength [fieldCount]float64
	// commits is the history, with ids for files; subjects finds positions in it.
	commits  []commit
	subjects map[term][]int32
	imports  *source.Resolver
}

type file struct {
	*record
	// commits sums the file's shares of all commits. So do active and hot, with old commits counting less.
	commits, active, hot float64
}

// share is how much a commit says about each of its files.
func (c commit) share() float64 { return 1 / math.Sqrt(float64(len(c.Files))) }

func newCorpus(live liveRecords, h history) *corpus {
	c := &corpus{byPath: map[string]int32{}, ids: map[*segment][]int32{}, subjects: map[term][]int32{}}
	for s, positions := range live {
		c.addFiles(s, positions)
	}
	c.measureFields()
	c.addHistory(h)

	imports := make(map[string][]string, len(c.files))
	for _, f := range c.files {
		imports[f.Path] = f.Imports
	}
	c.imports = source.NewResolver(imports)
	return c
}

func (c *corpus) addFiles(s *segment, positions []int) {
	c.ids[s] = slices.Repeat([]int32{-1}, len(s.Files))
	for _, position := range positions {
		r := &s.Files[position]
		if r.Kind == kindWithheld {
			continue
		}
		id := int32(len(c.files))
		c.ids[s][position] = id
		c.byPath[r.Path] = id
		c.files = append(c.files, file{record: r})
	}
}

// measureFields takes each field's mean length over the files that have the field.
func (c *corpus) measureFields() {
	for f := range fieldCount {
		total, having := 0.0, 0.0
		for _, file := range c.files {
			if file.Lengths[f] > 0 {
				total += float64(file.Lengths[f])
				having++
			}
		}
		c.meanLength[f] = max(total/max(having, 1), 1)
	}
}

func (c *corpus) addHistory(h history) {
	for age, stored := range h.Commits {
		current := commit{Subject: stored.Subject, Terms: stored.Terms}
		share := stored.share()
		for _, touched := range stored.Files {
			id, stillExists := c.byPath[h.Paths[touched]]
			if !stillExists {
				continue
			}
			current.Files = append(current.Files, id)
			c.files[id].commits += share
			c.files[id].active += share * math.Exp2(-float64(age)/activeHalfLife)
			c.files[id].hot += share * math.Exp2(-float64(age)/hotHalfLife)
		}
		for _, t := range stored.Terms {
			c.subjects[t] = append(c.subjects[t], int32(age))
		}
		c.commits = append(c.commits, current)
	}
}
