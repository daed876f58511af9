package main

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

// The letters that a tag may use for its layer and its module.
const (
	fileLayers   = "ACDEFIKLMOPRSTXZ"
	fileModules  = "ABCDEGHILMNOPQRSUVWZ"
	tableLayers  = "ABCEHKLMQRSTZ"
	tableModules = "ABCEFGHIKLMNOPQRSTUVWZ"
)

// metaText and instructions are the authoring rules: the first is a file, the second is not.
const metaText = "#AOCI-META-VOLUME: 1\n" +
	"#Object-Kinds: code=file database=table\n" +
	"#A tag is a layer, a module, an importance from 1 to 9, and a size.\n" +
	"#Files: the layer is one of " + fileLayers + ", and the module one of " + fileModules + ".\n" +
	"#Tables: the layer is one of " + tableLayers + ", and the module one of " + tableModules + ".\n" +
	"#Sizes: T under 100 lines, S up to 200, M up to 400, L above that.\n"

var instructions = []string{
	"Write one line for each candidate: its name, its tag in square brackets, and the fields F, R, A and S in that order.",
	"F says what it is for, in 160 characters at most. R names up to 8 related objects, as code:path or database://source/namespace/table. " +
		"A names up to 6 things that it offers. S warns of what cannot be guessed. A field with nothing to say holds a hyphen.",
	"cart.go[DB7S]: F:Adds up an order | R:code:shop/price.go | A:Total | S:Amounts are in cents",
}

// entry is a line of the form "name[tag]: F:... | R:... | A:... | S:...".
type entry struct {
	name, tag string
	fields    map[string]string
}

// splitName cuts a line at its tag. The name may hold brackets of its own.
func splitName(line string) (name, tag, fields string, ok bool) {
	before, fields, found := strings.Cut(line, "]: F:")
	bracket := strings.LastIndex(before, "[")
	if !found || bracket < 1 {
		return "", "", "", false
	}
	return before[:bracket], before[bracket+1:], fields, true
}

func parseEntry(line string) (entry, bool) {
	name, tag, rest, ok := splitName(line)
	f, rest, hasR := strings.Cut(rest, " | R:")
	r, rest, hasA := strings.Cut(rest, " | A:")
	a, s, hasS := strings.Cut(rest, " | S:")
	parsed := entry{name, tag, map[string]string{"F": f, "R": r, "A": a, "S": s}}
	return parsed, ok && hasR && hasA && hasS && !strings.Contains(line, "\n")
}

// flaw is why an entry is refused, or why a whole update is stopped.
type flaw struct {
	// CandidateIndex counts from 1. It is 0, and the names are empty, for a stopped update.
	CandidateIndex int    `json:"candidate_index"`
	Path           string `json:"path"`
	Identity       string `json:"canonical_object_identity"`
	ObjectRef      string `json:"object_ref,omitempty"`
	Domain         string `json:"domain"`
	Field          string `json:"field"`
	RuleCode       string `json:"rule_code"`
	Expected       string `json:"expected"`
	Actual         string `json:"actual"`
	Cause          string `json:"cause"`
	Message        string `json:"message"`
	Repair         string `json:"safe_repair_action"`
}

var tagShapes = map[string]*regexp.Regexp{
	"code":     regexp.MustCompile("^[" + fileLayers + "][" + fileModules + "][1-9][LMST]$"),
	"database": regexp.MustCompile("^[" + tableLayers + "][" + tableModules + "][1-9][LMST]$"),
}

// judge returns the first flaw in a submitted entry, or nil.
func judge(e submission) *flaw {
	parsed, ok := parseEntry(e.line())
	switch {
	case !ok || strings.Contains(parsed.name, "[") && !since(mended):
		return &flaw{Field: "FRAS", RuleCode: "fras_structure_invalid", Cause: "This is not one line with a name, a tag and four fields."}
	case parsed.name != path.Base(e.subject()):
		return &flaw{Field: "canonical_object_identity", RuleCode: "impact_object_identity_invalid", Cause: "The line begins with another name."}
	case !tagShapes[e.domain()].MatchString(parsed.tag):
		return &flaw{Field: "tag", RuleCode: "object_tag_dictionary_violation", Actual: "tag=" + parsed.tag, Cause: "The tag uses an unknown letter."}
	}
	importance := int(parsed.tag[2] - '0')
	for _, field := range []string{"F", "R", "A", "S"} {
		if found := limitsOf(field, importance).judge(field, parsed.fields[field]); found != nil {
			return found
		}
	}
	return nil
}

// limits bound one field. Zero means no limit.
type limits struct{ runes, items, tokens int }

func limitsOf(field string, importance int) limits {
	byImportance := func(values ...int) int { return values[importance-1] }
	switch field {
	case "F":
		return limits{runes: 160}
	case "R":
		return limits{runes: 360, items: 8, tokens: byImportance(50, 50, 50, 50, 90, 90, 90, 140, 180)}
	case "A":
		return limits{runes: 400, items: 6}
	}
	s := limits{runes: byImportance(50, 50, 50, 200, 200, 200, 200, 600, 600)}
	if !since(fairToChinese) {
		s.tokens = byImportance(40, 40, 40, 40, 80, 80, 80, 140, 200)
	}
	return s
}

func (l limits) judge(field, text string) *flaw {
	rule := "fras_" + strings.ToLower(field)
	if strings.TrimSpace(text) == "" {
		return &flaw{Field: field, RuleCode: rule + "_empty", Cause: field + " is empty."}
	}
	for _, measure := range []struct {
		rule, unit, actualName string
		actual, limit          int
	}{
		{rule + "_too_long", "runes", "rune_count", utf8.RuneCountInString(text), l.runes},
		{rule + "_too_many_items", "items", "item_count", strings.Count(text, ",") + 1, l.items},
		{"entry_field_budget_exceeded", "tokens", "actual_tokens", len(text) / bytesPerToken, l.tokens},
	} {
		if measure.limit > 0 && measure.actual > measure.limit {
			return &flaw{
				Field: field, RuleCode: measure.rule,
				Expected: fmt.Sprintf("max_%s=%d", measure.unit, measure.limit),
				Actual:   fmt.Sprintf("%s=%d", measure.actualName, measure.actual),
				Cause:    fmt.Sprintf("%s has %d %s, where %d are allowed.", field, measure.actual, measure.unit, measure.limit),
			}
		}
	}
	return nil
}
