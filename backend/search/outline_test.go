package search

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/index"
	"aocitray/backend/source"
)

func TestWordsAreSplitAndPaired(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPServer":                         "parse http parsehttp server httpserver",
		"max_URLs, utf8":                          "max urls maxurls utf utf8",
		"Größe x.Привет":                          "größe привет",
		"扣减库存ok":                                  "扣 减 扣减 库 减库 存 库存 ok",
		"id 0123456789abcdef0123456789abcdef end": "id end",
	} {
		var words []string
		eachWord([]byte(text), false, func(word []byte, _ int, _ bool) { words = append(words, string(word)) })
		assert.Equal(t, want, strings.Join(words, " "))
	}
}

var languages = map[string]struct{ text, symbols string }{
	"a/x.go": {"import (\n\tq \"m/lib/db\"\n)\ntype T struct {\n\tname string\n}\nfunc (t *T) Run(\n\tn int,\n) {\n\tif ok(n) {\n\t\tgo func() {\n\t\t}()\n\t}\n}",
		"T:4-6 Run:7-14"},
	"a/x.ts": {"import {\n  b,\n} from '../b.js'\nexport const limit = 1\nexport default class Cart {\n  async add(item): void {\n    const n = f({\n      type: kind,\n    })\n  }\n}",
		"limit:4-4 Cart:5-11 add:6-10"},
	"a/x.py":   {"from app.db import pool\nclass Cart:\n    def add(self):\n\n        return f(1)\nprint(2)", "Cart:2-5 add:3-5"},
	"a/x.rs":   {"use crate::io::Read;\npub(crate) async fn read<T>(t: T) {\n    let x = 1;\n}", "read:2-4"},
	"a/X.java": {"import a.b.C;\npublic class X {\n  public List<String> names(int n) {\n    return g(n);\n  }\n}", "X:2-6 names:3-5"},
	"a/x.c":    {"#include \"y.h\"\n#define MAX 1\nint declared(void);\nstatic char *name(int n)\n{\n    free(n);\n}", "MAX:2-2 name:4-7"},
	"x.md":     {"# Top\n```\n# comment\n```\nNext\n----\ntext", "Top:1-4 Next:5-7"},
	"x.toml":   {"[tool.lint]\n# note\n[build]\njobs = 2", "tool.lint:1-2 build:3-4 jobs:4-4"},
}

func TestSymbolsInEachLanguage(t *testing.T) {
	for file, want := range languages {
		lines, k := bytes.Split([]byte(want.text), []byte("\n")), kindOf(source.File{Path: file})
		symbols := outline(lines, k)
		var found []string
		for i, s := range symbols {
			found = append(found, fmt.Sprintf("%s:%d-%d", s.name, s.line+1, lastLine(lines, symbols, i, k)+1))
		}
		assert.Equal(t, want.symbols, strings.Join(found, " "), file)
	}
}

func FuzzAnyFileIsIndexedAndExcerpted(f *testing.F) {
	for file, sample := range languages {
		f.Add(file, sample.text, "add name 库存")
	}
	f.Add("a.js", strings.Repeat("字 ", 400)+"needle\xff", "needle")
	f.Fuzz(func(t *testing.T, file, text, query string) {
		words, err := parseQuery(query)
		if err != nil {
			return
		}
		indexed := record{Path: file}
		new(builder).add(0, &indexed, source.File{Path: file, Text: text}, index.Entry{})
		r := ranking{words: words, rarity: make([]float64, len(words))}
		for i := range words {
			r.rarity[i] = 1
		}
		result := r.excerpt([]byte(text), indexed.Kind)
		require.IsNonDecreasing(t, []int{1, result.StartLine, result.ExcerptLine, result.EndLine, strings.Count(text, "\n") + 1})
		require.True(t, utf8.ValidString(result.Excerpt+result.Symbol))
		require.LessOrEqual(t, utf8.RuneCountInString(result.Excerpt), excerptLines*(excerptWidth+3))
	})
}
