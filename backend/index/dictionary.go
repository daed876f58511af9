package index

import (
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/state"
)

// Dictionary is what the symbols of [Tags] mean in one repository. Each team may have its own,
// and the same symbol means one thing for a file and another for a table.
type Dictionary struct {
	Files, Tables Meanings
}

// Meanings maps the symbols of each tag to the dictionary's words for them.
type Meanings struct {
	Layer, Module, Importance, Trait, Scale map[string]string
}

// Dictionary reads the repository's tag dictionary. It is empty where there is none.
func (f Files) Dictionary() (Dictionary, error) {
	name := aoci.MetaFile
	if f.Legacy() {
		name = aoci.RootFile
	}
	text, err := f.text(name)
	return dictionaryOf(string(text)), err
}

// Spelled is [Tags] in words. A symbol that the dictionary lacks stands for itself.
type Spelled struct {
	Layer      string   `json:"layer"`
	Module     string   `json:"module"`
	Importance string   `json:"importance"`
	Traits     []string `json:"traits,omitempty"`
	Scale      string   `json:"scale"`
}

// Spell puts the tags of the entry at path into words.
func (d Dictionary) Spell(path string, tags Tags) Spelled {
	meanings := d.Files
	if state.IsTable(path) {
		meanings = d.Tables
	}
	spelled := Spelled{
		Layer:      wordsFor(tags.Layer, meanings.Layer),
		Module:     wordsFor(tags.Module, meanings.Module),
		Importance: wordsFor(tags.Importance, meanings.Importance),
		Scale:      wordsFor(tags.Scale, meanings.Scale),
	}
	traits := strings.Split(tags.Traits, "")
	if meanings.Trait[tags.Traits] != "" {
		traits = []string{tags.Traits}
	}
	for _, symbol := range traits {
		spelled.Traits = append(spelled.Traits, wordsFor(symbol, meanings.Trait))
	}
	return spelled
}

func wordsFor(symbol string, meanings map[string]string) string {
	if words := meanings[symbol]; words != "" {
		return words
	}
	return symbol
}

var (
	// As in "#A Layer: C-Code" and "#A层级：C-代码". A remark in parentheses may stand anywhere.
	tagLine    = lazy.Regexp(`^#\s*([A-E])(?: Layer| Module| Importance| Trait| Scale|层级|模块|重要度|特征|规模)\s*[:：](.*)`)
	remark     = lazy.Regexp(`[(（][^)）]*[)）]`)
	definition = lazy.Regexp(`^([A-Za-z]+|[0-9])[-=:]?(.*)`)
	// The dictionary allows no spaces, so it writes "SharedFoundation" and "very-high".
	wordBreak = lazy.Regexp(`([a-z])(?:-([a-z])|([A-Z]))`)
	lineRange = lazy.Regexp(`([^\d<>≤≥=-])([<>≤≥]|\d+-\d+$)`)
)

func dictionaryOf(text string) Dictionary {
	var dictionary Dictionary
	// The old layout has one dictionary, without a heading.
	current := &dictionary.Files
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if kind, isHeading := strings.CutPrefix(line, "#[Tag dictionary:"); isHeading {
			current = dictionary.part(strings.Trim(kind, " ]"))
		}
		if !strings.HasPrefix(line, "#") {
			continue
		}
		if match := tagLine().FindStringSubmatch(remark().ReplaceAllString(line, "")); match != nil {
			current.define(match[1], match[2])
		}
	}
	return dictionary
}

func (d *Dictionary) part(kind string) *Meanings {
	switch kind {
	case "code":
		return &d.Files
	case "database":
		return &d.Tables
	}
	return &Meanings{}
}

// define adds one line of the dictionary. A tag may take several lines.
func (m *Meanings) define(letter, definitions string) {
	tag := map[string]*map[string]string{"A": &m.Layer, "B": &m.Module, "C": &m.Importance, "D": &m.Trait, "E": &m.Scale}[letter]
	if *tag == nil {
		*tag = map[string]string{}
	}
	for word := range strings.FieldsSeq(definitions) {
		if match := definition().FindStringSubmatch(word); match != nil {
			words := wordBreak().ReplaceAllString(match[2], "$1 $2$3")
			(*tag)[match[1]] = lineRange().ReplaceAllString(words, "$1 $2")
		}
	}
}
