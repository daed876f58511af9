package search

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var entryFilesOnDisk = setOf("main.go src/main.go src/app/(shop)/[id].tsx src/库存.py")

func indexUnder(root string) string {
	return "#AOCI-CODE-VOLUME: 1\n\n===" + root + "/===\nmain.go[A1T]: F:top | R:- | A:- | S:-\ngone.go[A1T]: F:gone\n\n" +
		"===" + root + "/src/===\n# main.go[A1T]: a note\nmain.go[A1T]: F:inner a[0]: b | R:code:main.go\n库存.py[A1T]: F:扣减\n" +
		"===" + root + "/src/app/(shop)/===\n[id].tsx[A1T]: F:page\n"
}

func exists(file string) bool { return entryFilesOnDisk[file] }

func TestEntriesAreFoundUnderAnyMachinesRoot(t *testing.T) {
	want := map[string]string{
		"main.go":                 "main.go[A1T]: F:top | R:- | A:- | S:-",
		"src/main.go":             "main.go[A1T]: F:inner a[0]: b | R:code:main.go",
		"src/库存.py":               "库存.py[A1T]: F:扣减",
		"src/app/(shop)/[id].tsx": "[id].tsx[A1T]: F:page",
	}
	for _, root := range []string{"/home/me/shop", "/home/me/src", "C:/Users/张 三/My Shop (2)", `D:\work\shop`, "//wsl$/Ubuntu/shop", "Shop /srv/shop", "E:"} {
		assert.Equal(t, want, readEntries(indexUnder(root), exists), root)
		assert.Equal(t, want, readEntries(strings.ReplaceAll(indexUnder(root), "\n", " \r\n"), exists), root)
	}
	assert.Equal(t, map[string]string{"src/库存.py": "库存.py[A1T]: F:x"}, readEntries("===/old/src（源码）===\n库存.py[A1T]: F:x", exists), "no section for the root")
	assert.Empty(t, readEntries("main.go[A1T]: F:x\n=== Tables ===\nmain.go[A1T]: F:x", exists), "no folder")
	assert.Equal(t, " F:inner a[0]: b\n", entryMeaning(want["src/main.go"]))
}

func FuzzReadEntries(f *testing.F) {
	for _, seed := range []string{indexUnder("/home/me/shop"), indexUnder(`C:\a b`), "======\n[]:", "===/===\n../main.go[]:\n", "===/a(===\nmain.go[x]:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries := readEntries(text, exists)
		for file, entry := range entries {
			require.True(t, exists(file))
			require.Contains(t, text, entry)
			require.NotContains(t, entry, "\n")
			require.LessOrEqual(t, len(entryMeaning(entry)), len(entry))
		}
		require.Equal(t, entries, readEntries(strings.ReplaceAll(text, "\n", "\r\n"), exists))
	})
}
