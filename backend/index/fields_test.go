package index_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/index"
)

func TestParts(t *testing.T) {
	tags := index.Tags{Layer: "C", Module: "G", Importance: "7", Scale: "T"}
	for line, want := range map[string]index.Parts{
		"a.go[CG7T]: F:Adds | R:code:b.go, database://shop/public/orders，code:b.go | A:Add,Sum | S:-": {
			Tags: tags, Purpose: "Adds", Related: []string{"b.go", "database://shop/public/orders"}, Offers: "Add,Sum",
		},
		"[id].tsx[C.G.7.T]: F:Runs a | b|R:-|A:-|S:Never x || y | F:z": {Tags: tags, Purpose: "Runs a | b", Watch: "Never x || y | F:z"},
		"a.go[WAU9JKM]: F:登录 | S:先加锁": {
			Tags: index.Tags{Layer: "W", Module: "AU", Importance: "9", Traits: "JK", Scale: "M"}, Purpose: "登录", Watch: "先加锁",
		},
		"a.go[I,CL,8]: Note: only words": {Purpose: "Note: only words"},
		"":                               {},
	} {
		assert.Equal(t, want, index.Entry{Text: line}.Parts(), line)
	}
}

func TestTagsAreSpelledFromTheRepositorysDictionary(t *testing.T) {
	const meta = "#[Tag dictionary: code]\n#A Layer: C-SharedFoundation\n# A Layer (more): L-LibrarySDK\n#B模块：G-通用(其余)\n" +
		"#C Importance: 8-very-high\n#D Trait: J-Jobs K-Keys\n#E Scale: L-large>400 M-medium200-400\n" +
		"#[Tag dictionary: database]\n#A Layer: C-Reference\n#[Tag dictionary: later]\n#A Layer: C-Other\n"
	for _, saved := range []string{meta, "\ufeff" + strings.ReplaceAll(meta, "\n", " \r\n")} {
		root := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(root, "aoci.meta.txt"), []byte(saved), 0o600))
		dictionary, err := index.At(root).Dictionary()
		require.NoError(t, err)

		tags := index.Tags{Layer: "C", Module: "G", Importance: "8", Traits: "JK", Scale: "M"}
		want := index.Spelled{Layer: "Shared Foundation", Module: "通用", Importance: "very high", Traits: []string{"Jobs", "Keys"}, Scale: "medium 200-400"}
		assert.Equal(t, want, dictionary.Spell("a.go", tags))
		assert.Equal(t, "Reference", dictionary.Spell("database://shop/public/orders", tags).Layer)
		assert.Equal(t, index.Spelled{Layer: "Library SDK", Module: "X", Scale: "large >400"},
			dictionary.Spell("a.go", index.Tags{Layer: "L", Module: "X", Scale: "L"}))
	}
}
