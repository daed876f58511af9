package patch

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/patch/patchtest"
	"aocitray/backend/machinetest"
)

var hostile = []string{
	`C:\Users\张三\it's "here" #1 @home\aoci.exe`, "@x: - [a]", "line\nbreak\r\n- insert:", "!!js process.exit()", " null", "true",
	"1e3", "0o7", "", "\t\x01\x7f\u0085\u00a0\u2028\ufeff😀", "*a &b %c `d` {e}", "''", "Infinity",
}

func sampleRow(id, text string) Map {
	return Map{"id": id, "name": "@scope/client", "disabled": JS("!exists('x')"), "config": Map{
		"command": text, "args": []any{"--repo", text, "mcp"}, "timeout": 120000.0, "env": Map{"A": text},
	}}
}

func parse(t testing.TB, text string) *Document {
	t.Helper()
	f, err := Parse([]byte(text))
	require.NoError(t, err, text)
	return f
}

func apply(t testing.TB, f *Document, edit Edit) *Document {
	t.Helper()
	next, err := f.Apply(edit)
	require.NoError(t, err, "%+v on\n%s", edit, f.Bytes())
	return next
}

// roundTrip adds two rows, changes one, and removes them in turn. It returns each step's file.
func roundTrip(t testing.TB, text string, n int) []*Document {
	t.Helper()
	f := parse(t, text)
	first, second := Place{len(f.Entries), 0}, Place{len(f.Entries) + 1, 0}
	one := apply(t, f, Edit{Add: []Map{sampleRow("one", hostile[n%len(hostile)])}})
	two := apply(t, one, Edit{Add: []Map{sampleRow("two", "plain")}})
	moved := sampleRow("one", hostile[(n+1)%len(hostile)])
	delete(moved["config"].(Map), "env")
	moved["config"].(Map)["cwd"] = "/new place"
	changed := apply(t, two, Edit{Replace: map[Place]Map{first: moved}})
	less := apply(t, changed, Edit{Remove: []Place{[]Place{first, second}[n%2]}})
	none := apply(t, less, Edit{Remove: []Place{first}})
	result := none.Bytes()
	if len(f.Entries) == 0 {
		origin, err := f.Origin()
		require.NoError(t, err)
		var restored bool
		result, restored = origin.Restore(result)
		require.True(t, restored, "%q became %q", text, none.Bytes())
	}
	if f.NoList {
		require.True(t, strings.HasPrefix(string(result), text), "%q became %q", text, result)
		require.Equal(t, "[]", strings.TrimSpace(string(result[len(text):])))
	} else {
		require.Equal(t, text, string(result))
	}
	return []*Document{one, two, changed, less, parse(t, string(result))}
}

func requireDSHAgrees(t *testing.T, files []*Document) {
	var contents [][]byte
	for _, f := range files {
		contents = append(contents, f.Bytes())
	}
	for i, reading := range patchtest.ReadWithDSH(t, contents) {
		require.Empty(t, reading.Refusal, "%s", contents[i])
		require.Equal(t, reading.Entries, files[i].Entries, "%s", contents[i])
	}
}

func TestRowsComeAndGoAndLeaveEveryOtherByte(t *testing.T) {
	for name, source := range map[string]func(testing.TB) map[string]string{
		"samples": func(testing.TB) map[string]string { return patchtest.Samples() }, "corpus": patchtest.Corpus,
	} {
		t.Run(name, func(t *testing.T) {
			var files []*Document
			for _, text := range source(t) {
				files = append(files, roundTrip(t, text, len(text))...)
			}
			t.Run("as DSH reads them", func(t *testing.T) { requireDSHAgrees(t, files) })
		})
	}
}

func TestGeneratedFiles(t *testing.T) {
	count := 400
	if machinetest.Real() {
		count = 10_000
	}
	var files []*Document
	for seed := range count {
		text := patchtest.Generate(uint64(seed))
		files = append(files, roundTrip(t, text, seed)[2])

		// Rows that someone has restyled or moved are found and edited just as well.
		f, random, edit := parse(t, text), rand.New(rand.NewPCG(uint64(seed), 1)), Edit{Replace: map[Place]Map{}}
		for _, row := range f.Rows() {
			switch random.IntN(4) {
			case 0, 1:
				edit.Remove = append(edit.Remove, row.Place)
			case 2:
				edit.Replace[row.Place] = Map{"id": row.Value["id"], []string{"config", "name"}[random.IntN(2)]: Map{"a": "new"}}
			}
		}
		edited := apply(t, f, edit)
		if len(edit.Replace) == 0 { // A comment inside a replaced value goes with it.
			require.Equal(t, strings.Count(text, "# BEGIN"), strings.Count(string(edited.Bytes()), "# BEGIN"), text)
		}
		files = append(files, edited)
	}
	t.Run("as DSH reads them", func(t *testing.T) { requireDSHAgrees(t, files) })
}

func TestTheTextOfARow(t *testing.T) {
	f := apply(t, parse(t, "# mine\r\n[]\r\n"), Edit{Add: []Map{sampleRow("one", `C:\it's`)}})
	assert.Equal(t, strings.ReplaceAll(`# mine
- insert:
    - id: one # added by AOCI Tray
      name: '@scope/client'
      disabled: !!js "!exists('x')"
      config:
        command: 'C:\it''s'
        args: ['--repo', 'C:\it''s', mcp]
        env:
          A: 'C:\it''s'
        timeout: 120000
`, "\n", "\r\n"), string(f.Bytes()))
}

func TestAnUpdateRewritesOnlyTheValuesThatDiffer(t *testing.T) {
	const text = "- insert:\n  - id:   one   # mine\n    config:\n      # why\n      command: \"%s\"  # here\n      args:\n        - --repo # flag\n        - %s\n      extra: !!js 1\n"
	f := parse(t, fmt.Sprintf(text, "old", "a long\n          path"))
	want := Map{"id": "one", "config": Map{"command": "/new", "args": []any{"--repo", "there"}, "extra": JS("1")}}
	f = apply(t, f, Edit{Replace: map[Place]Map{{0, 0}: want}})
	assert.Equal(t, strings.ReplaceAll(fmt.Sprintf(text, "/new", "there"), `"`, "'"), string(f.Bytes()))
}

func TestAnEditThatWouldReachFurtherIsRefused(t *testing.T) {
	f := parse(t, "- insert:\n    - id: one\n      config: &c {command: old}\n- id: theirs\n  config: *c\n")
	for _, edit := range []Edit{
		{Remove: []Place{{0, 0}}},
		{Replace: map[Place]Map{{0, 0}: {"id": "one", "config": Map{"command": "new"}}}},
		{Add: []Map{{"id": "two", "config": 5}}}, // An int is not among our values, and renders wrongly.
		{Add: []Map{{"id": "not UTF-8 \xff"}}},
	} {
		_, err := f.Apply(edit)
		assert.ErrorIs(t, err, ErrUnsafe, "%+v", edit)
	}
}

func TestWhatDSHRefusesIsRefusedWithItsLine(t *testing.T) {
	lines := map[string]int{
		"# a\n[]\n- insert: []\n":        2,
		"- id: a\n- id: b\n  name: @x\n": 3,
		"- id: a\n  id: b\n":             2,
		"\nid: a\n":                      2,
		"- id: \"\\'\"\n":                1,
		"- id: a\x7f\n":                  1,
		"null\n":                         1,
		"- id: a\n- text\n":              2,
		"- id: a\n---\n- id: b\n":        2,
		"- id: a\n  config: !secret x\n": 2,
		"- id: a\n  config: !!js [1]\n":  2,
		"- id: a\n  config:\n\tkey: v\n": 3,
		"- id: a\n\n\n  config: *none\n": 4,
	}
	var files [][]byte
	for text, line := range lines {
		_, err := Parse([]byte(text))
		var syntax *SyntaxError
		require.ErrorAs(t, err, &syntax, text)
		assert.Equal(t, line, syntax.Line, text)
		files = append(files, []byte(text))
	}
	const utf16 = "\xff\xfe[\x00]\x00"
	_, err := Parse([]byte(utf16))
	assert.ErrorIs(t, err, ErrEncoding)
	t.Run("by DSH too", func(t *testing.T) {
		files = append(files, []byte(utf16))
		for i, reading := range patchtest.ReadWithDSH(t, files) {
			assert.NotEmpty(t, reading.Refusal, "%s", files[i])
		}
	})
}

func TestBombsAreRefusedWithLittleMemory(t *testing.T) {
	laughs := "- a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("  a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, text := range map[string]string{
		"aliases":    laughs,
		"long alias": "- a: &a " + strings.Repeat("x", 500_000) + "\n  b: [" + strings.Repeat("*a, ", 1000) + "]\n",
		"cycle":      "- &a {b: *a}\n",
		"nesting":    "- a: " + strings.Repeat("[", 50_000),
		"size":       strings.Repeat("# comment\n", MaxSize/10+1),
		"values":     "- a: [" + strings.Repeat("1,", 500_000) + "]\n",
	} {
		data := []byte(text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse(data)
		runtime.ReadMemStats(&after)
		assert.ErrorIs(t, err, ErrTooLarge, name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(32<<20), name)
	}
}

// FuzzEdit holds for any bytes: no panic, and an edit that is accepted keeps every other entry.
func FuzzEdit(f *testing.F) {
	for _, text := range patchtest.Samples() {
		f.Add([]byte(text), hostile[len(text)%len(hostile)])
	}
	for seed := range uint64(20) {
		f.Add([]byte(patchtest.Generate(seed)), "text")
	}
	f.Fuzz(func(t *testing.T, data []byte, value string) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		require.Equal(t, string(data), string(file.Bytes()))
		for _, row := range file.Rows() {
			_, _ = file.Apply(Edit{Remove: []Place{row.Place}})
			_, _ = file.Apply(Edit{Replace: map[Place]Map{row.Place: sampleRow("one", value)}})
		}
		added, err := file.Apply(Edit{Add: []Map{sampleRow("one", value)}})
		if err != nil {
			return
		}
		require.Equal(t, file.Entries, parse(t, string(added.Bytes())).Entries[:len(file.Entries)])
		removed := apply(t, added, Edit{Remove: []Place{{len(file.Entries), 0}}})
		if len(file.Entries) > 0 {
			require.Equal(t, string(data), string(removed.Bytes()))
		}
	})
}
