package search

import (
	"math"
	"path"
	"slices"
)

// After this many newer commits, a commit counts half as much towards a file being active, or hot.
const (
	activeHalfLife = 300
	hotHalfLife    = 40
)

// corpus is what ranking knows before it sees a query. A file's id is its position in files.
type corpus struct {
	files []file
	// ids maps each segment's records to ids, or to -1 for those that do not count.
	ids        map[*segment][]int32
	meanLength [fieldCount]float64
	// commits is the history, with ids for files; subjects finds positions in it.
	commits  []commit
	subjects map[term][]int32
	// modules finds source files by the last part of the name under which they are imported.
	modules map[string][]int32
}

type file struct {
	*record
	// These sum the file's shares of commits, the last two with old commits fading.
	commits, active, hot float64
}

// share is how much a commit says about each of its files.
func (c commit) share() float64 { return 1 / math.Sqrt(float64(len(c.Files))) }

func newCorpus(live map[*segment][]int, h history) *corpus {
	c := &corpus{ids: map[*segment][]int32{}, subjects: map[term][]int32{}, modules: map[string][]int32{}}
	byPath := map[string]int32{}
	var filled [fieldCount]float64
	for s, positions := range live {
		c.ids[s] = slices.Repeat([]int32{-1}, len(s.Files))
		for _, position := range positions {
			r, id := &s.Files[position], int32(len(c.files))
			if r.Kind == unread {
				continue
			}
			c.ids[s][position], byPath[r.Path], c.files = id, id, append(c.files, file{record: r})
			if r.Kind == source {
				name := path.Base(moduleOf(r.Path))
				c.modules[name] = append(c.modules[name], id)
			}
			for f, length := range r.Lengths {
				c.meanLength[f] += float64(length)
				filled[f] += float64(min(length, 1))
			}
		}
	}
	for f := range c.meanLength {
		c.meanLength[f] = max(c.meanLength[f]/max(filled[f], 1), 1)
	}
	for age, old := range h.Commits {
		current := commit{Subject: old.Subject, Terms: old.Terms}
		for _, touched := range old.Files {
			if id, found := byPath[h.Paths[touched]]; found {
				current.Files = append(current.Files, id)
				c.files[id].commits += old.share()
				c.files[id].active += old.share() * math.Exp2(-float64(age)/activeHalfLife)
				c.files[id].hot += old.share() * math.Exp2(-float64(age)/hotHalfLife)
			}
		}
		for _, t := range old.Terms {
			c.subjects[t] = append(c.subjects[t], int32(age))
		}
		c.commits = append(c.commits, current)
	}
	return c
}
