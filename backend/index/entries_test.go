package index

import (
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
)

var sampleEntries = []Entry{
	{"#draft#", "#draft#[A1T]: F:last copy"},
	{"database://main/public/users", "users[EB5T]: F:people"},
	{"gone.go", "gone.go[A1T]: F:gone"},
	{"main.go", "main.go[A1T]: F:top | R:- | A:- | S:-"},
	{"src/app/(shop)/[id].tsx", "[id].tsx[A1T]: F:page"},
	{"src/main.go", "main.go[A1T]: F:inner a[0]: b | R:code:main.go"},
	{"src/库存.py", "库存.py[A1T]: F:扣减"},
}

// sampleVolume has its first heading under one root, and the others under another.
func sampleVolume(first, others string) string {
	return "#AOCI-CODE-VOLUME: 1\n\n===" + first + "/===\nmain.go[A1T]: F:top | R:- | A:- | S:-\ngone.go[A1T]: F:gone\n" +
		"#draft#[A1T]: F:first copy\n#draft#[A1T]: F:last copy\n\n" +
		"===" + others + "/src/===\n# main.go[A1T]: a note\nmain.go[A1T]: F:inner a[0]: b | R:code:main.go\n库存.py[A1T]: F:扣减\n" +
		"===" + others + "/src/app/(shop)/===\n[id].tsx[A1T]: F:page\n"
}

func sampleFiles(t *testing.T, volume string, save func(string) string) Files {
	baselined := map[string]Baselined{}
	for _, entry := range sampleEntries {
		baselined[entry.Path] = Baselined{SHA256: "abc", Size: 3}
	}
	baseline, err := json.MarshalIndent(map[string]any{"files": baselined}, "", "  ")
	require.NoError(t, err)
	root := t.TempDir()
	gittest.Write(t, root, aoci.CodeFile, save(volume))
	gittest.Write(t, root, aoci.DatabaseFile, save("===Main/database://main/public/===\nusers[EB5T]: F:people\n"))
	gittest.Write(t, root, aoci.BaselineFile, save(string(baseline)))
	gittest.Write(t, root, aoci.ConfigFile, save("{\n  \"locale\": \"zh-CN\"\n}\n"))
	return At(root)
}

func TestEntriesAreFoundUnderAnyMachinesRoot(t *testing.T) {
	volumes := []string{
		// aoci up to rc13 cut the root at a space or a parenthesis in every heading but the first.
		sampleVolume("/tmp/example project/repo", "/tmp/example"),
		sampleVolume("/w/(x)/repo", "/w"),
		// A clone that was updated on another machine.
		sampleVolume("/home/me/shop", "C:/work/shop"),
		// Later releases name no machine.
		sampleVolume("project/.code", "/.code"),
	}
	for _, root := range []string{"/home/me/shop", "/home/me/src", "C:/Users/张 三/My Shop (2)", `D:\work\shop`, "//wsl$/Ubuntu/shop", "Shop /srv/shop", "E:"} {
		volumes = append(volumes, sampleVolume(root, root))
	}
	for _, volume := range volumes {
		entries, err := sampleFiles(t, volume, strings.Clone).Entries()
		require.NoError(t, err)
		assert.Equal(t, sampleEntries, entries, volume)
	}
	assert.Equal(t, " F:page", sampleEntries[4].Fields())
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"BOM":                  func(text string) string { return "\ufeff" + text },
		"CRLF and extra space": func(text string) string { return strings.ReplaceAll(text, "\n", " \r\n") },
		"no final line end":    strings.TrimSpace,
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		files := sampleFiles(t, sampleVolume("/shop", "/shop"), save)
		entries, err := files.Entries()
		require.NoError(t, err, name)
		assert.Equal(t, sampleEntries, entries, name)
		config, err := files.Config()
		require.NoError(t, err, name)
		assert.Equal(t, "zh-CN", config.Locale, name)
	}
}

func TestAMissingFileIsEmptyAndADamagedOneIsNamed(t *testing.T) {
	root := t.TempDir()
	entries, err := At(root).Entries()
	require.NoError(t, err)
	assert.Empty(t, entries)
	_, err = At(root).Baseline()
	require.NoError(t, err)

	gittest.Write(t, root, aoci.BaselineFile, "<<<<<<< HEAD\n")
	_, err = At(root).Baseline()
	assert.Equal(t, "index_damaged", fault.Code(err))
	assert.ErrorContains(t, err, aoci.BaselineFile)
}

func TestLineEndsAloneAreNoDamage(t *testing.T) {
	program := aocitest.Program(t)
	root := aocitest.Indexed(t, program, "shop")
	for _, name := range []string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile} {
		gittest.Write(t, root, name, strings.ReplaceAll(gittest.Read(t, root, name), "\n", "\r\n"))
	}
	assert.False(t, At(root).Damaged())

	gittest.Write(t, root, aoci.CodeFile, gittest.Read(t, root, aoci.CodeFile)+"typed by hand\r\n")
	assert.True(t, At(root).Damaged())
}

func TestSetNumberChangesNoOtherByte(t *testing.T) {
	root := t.TempDir()
	gittest.Write(t, root, aoci.ConfigFile, "{\n  \"other\":   7\n}\n")
	require.NoError(t, At(root).SetNumber("size", 1))
	require.NoError(t, At(root).SetNumber("size", 22))
	assert.Equal(t, []byte("{\n  \"size\": 22,\n  \"other\":   7\n}\n"), At(root).Bytes(aoci.ConfigFile))
}

func FuzzFileEntries(f *testing.F) {
	for _, seed := range []string{sampleVolume("/shop", `C:\a b`), "======\n[]:", "===/===\nmain.go[]:\n../main.go[]:\n", "===/a(===\nmain.go[x]:"} {
		f.Add(seed)
	}
	known := func(file string) bool { return file == "main.go" || file == "src/main.go" }
	f.Fuzz(func(t *testing.T, volume string) {
		entries := newVolumeReader().fileEntries([]byte(volume), known)
		for _, entry := range entries {
			require.True(t, fs.ValidPath(entry.Path))
			require.Contains(t, volume, entry.Text)
		}
		require.Equal(t, entries, newVolumeReader().fileEntries([]byte(strings.ReplaceAll(volume, "\n", "\r\n")), known))
	})
}
