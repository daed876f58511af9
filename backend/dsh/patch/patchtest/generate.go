package patchtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Generate writes a patch file that DSH accepts, in a random mixture of YAML's styles.
// Its ids are "n1", "n2" and so on.
func Generate(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	text := g.pick("", "", "# head\n", "---\n", "\n\n# 说明\n--- # start\n")
	if g.IntN(5) == 0 {
		text += g.flowList(g.IntN(4), "\n  ", g.flowEntry) + g.comment() + "\n"
	} else {
		text += g.blockList(g.pick("", "", "  "), g.blockEntry)
	}
	text += g.pick("", "", "\n", "# END\n", "...\n")
	if g.IntN(4) == 0 {
		text = strings.TrimRight(text, "\n")
	}
	return g.pick("", "", "\ufeff") + strings.ReplaceAll(text, "\n", g.pick("\n", "\n", "\r\n"))
}

type generator struct {
	*rand.Rand
	ids int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) comment() string { return g.pick("", "", "", " # [] it's", "  ", " #, ]") }

func (g *generator) id() string {
	g.ids++
	return fmt.Sprint("id: n", g.ids)
}

func (g *generator) flowScalar() string {
	return g.pick("word", "two words", "rock 'n roll", "a#b", "http://host/a?b=c", `"\/ \\/"`, `a\/b`, "'a\u2028b'", "!!js a ?? b", "中文 😀", "12", "true", "null", "''", "'it''s, ] # no'",
		`"a \" b \\"`, `!!js "x ?? 'y'"`, "!!js 'f(1)'", "[]", "{}", "[a, 'b', ]", "{k: [v: w], e: }", "&a"+fmt.Sprint(g.ids)+" held")
}

func (g *generator) blockValue(indent string, depth int) string {
	in := indent + "  "
	switch g.IntN(9) {
	case 0:
		return g.pick(" |", " >-", " |- # note", " !!js |") + "\n" + in + "# text\n\n" + in + "- more: 'x\n"
	case 1:
		return g.pick(" plain\n"+in+"folded", " \"quoted\\\n"+in+"# folded\"", "\n"+in+"'below'", "", ` !!js a + '\\b'`) + "\n"
	case 2:
		return "\n" + g.blockList(g.pick(indent, in), func(string) string { return g.flowScalar() + "\n" })
	case 3:
		if depth < 2 {
			return g.comment() + "\n" + in + "a:" + g.blockValue(in, depth+1) + in + "b:" + g.blockValue(in, depth+1)
		}
	}
	return " " + g.flowScalar() + g.comment() + "\n"
}

func (g *generator) blockList(indent string, item func(indent string) string) (text string) {
	for range 1 + g.IntN(3) {
		in := indent + "  "
		text += g.pick("", "", "", "\n", "# BEGIN\n") + indent + g.pick("- ", "- ", "- ", "-\n"+in) + item(in)
	}
	return text
}

func (g *generator) blockRow(indent string) string {
	if g.IntN(5) == 0 {
		return g.flowRow() + g.comment() + "\n"
	}
	return g.id() + g.comment() + "\n" + indent + "config:" + g.blockValue(indent, 0)
}

func (g *generator) blockEntry(indent string) string {
	switch g.IntN(6) {
	case 0:
		return g.flowEntry() + "\n"
	case 1, 2:
		return g.blockRow(indent)
	}
	return g.pick("", "", "", "id: group\n"+indent) + "insert:" + g.comment() + "\n" + g.blockList(indent+g.pick("", "  "), g.blockRow)
}

func (g *generator) flowList(count int, gap string, item func() string) string {
	text := "["
	for i := range count {
		text += g.pick("", gap, g.comment()+gap) + item()
		if i < count-1 || g.IntN(3) == 0 {
			text += ", "
		}
	}
	return text + g.pick("", " ") + "]"
}

func (g *generator) flowRow() string { return "{" + g.id() + ", config: " + g.flowScalar() + "}" }

func (g *generator) flowEntry() string {
	if g.IntN(2) == 0 {
		return g.flowRow()
	}
	return "{insert: " + g.flowList(1+g.IntN(3), "\n        ", g.flowRow) + "}"
}
