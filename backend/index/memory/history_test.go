package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

const meta = "#[Tag dictionary: code]\n#A Layer: C-Code\n"

var english = NewDialect("en-US", meta)

// described is a file's text, and the words of its entry.
type described struct{ text, words string }

func contentOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func entryOf(file, words string) string {
	return path.Base(file) + "[CG5T]: F:" + words + " | R:- | A:- | S:-"
}

// versionOf lays an index out as aoci does.
func versionOf(files map[string]described) index.Version {
	var code strings.Builder
	baseline := map[string]index.Baselined{}
	folder := ""
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(file) != folder {
			folder = path.Dir(file)
			fmt.Fprintf(&code, "\n===%s/===\n", path.Join("/home/someone/demo", folder))
		}
		code.WriteString(entryOf(file, files[file].words) + "\n")
		content := contentOf(files[file].text)
		baseline[file] = index.Baselined{SHA256: content, NormalizedSHA256: content}
	}
	baseline[aoci.CodeFile] = index.Baselined{SHA256: contentOf(code.String())}
	baselineText, _ := json.MarshalIndent(map[string]any{"files": baseline, "version": 1}, "", "  ")
	return index.Version{
		aoci.ConfigFile: []byte(`{"locale": "en-US"}`), aoci.MetaFile: []byte(meta),
		aoci.CodeFile: []byte(code.String()), aoci.BaselineFile: baselineText,
	}
}

type clone struct {
	t     testing.TB
	root  string
	store *store.Store
}

func newClone(t testing.TB) clone {
	return clone{t: t, root: gittest.New(t, "demo", gittest.Sample()), store: store.Open(t.TempDir())}
}

func (c clone) git(args ...string) string { return gittest.Git(c.t, c.root, args...) }

func (c clone) commit(version index.Version) {
	for name, data := range version {
		gittest.Write(c.t, c.root, name, string(data))
	}
	gittest.Commit(c.t, c.root, "Update the index")
}

func (c clone) open() *Memory {
	m, err := Open(c.t.Context(), c.store, c.root, english)
	require.NoError(c.t, err)
	return m
}

func (c clone) learn() *lesson {
	l, err := c.open().learn(c.t.Context(), index.NewGate(c.store, nil))
	require.NoError(c.t, err)
	return l
}

// words returns what the remembered entry for a text says, or "".
func words(m *Memory, file, text string) string {
	found, _ := m.Find(file, contentOf(text))
	_, purpose, _ := strings.Cut(found.Entry, "F:")
	purpose, _, _ = strings.Cut(purpose, " |")
	return purpose
}

// BenchmarkLearning reads 2,000 commits of a 1,000-entry index, each of which changes four entries.
func BenchmarkLearning(b *testing.B) {
	const commits, entries, changedInEach = 2000, 1000, 4
	c := newClone(b)
	files := map[string]described{}
	name := func(i int) string { return fmt.Sprintf("src/part%02d/file%03d.go", i%entries/20, i%entries) }
	edit := func(i int) {
		text := fmt.Sprint("text ", i)
		files[name(i*7)] = described{text, strings.Repeat(contentOf(text)[:20]+" does things ", 9)}
	}
	for i := range entries {
		edit(i)
	}
	var script bytes.Buffer
	for commit := range commits {
		for i := range changedInEach {
			edit(entries + commit*changedInEach + i)
		}
		fmt.Fprintf(&script, "commit refs/heads/long\ncommitter A <a@example.com> %d +0000\ndata 0\n", 1_700_000_000+commit)
		if commit%100 == 0 && commit > 0 {
			script.WriteString("from refs/heads/long^0\n")
		}
		for file, data := range versionOf(files) {
			fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", file, len(data), data)
		}
		if commit%100 == 99 {
			_, err := git.Repo{Root: c.root}.Feed(b.Context(), script.Bytes(), "-c", "pack.compression=1", "fast-import", "--quiet")
			require.NoError(b, err)
			script.Reset()
		}
	}
	c.git("repack", "-adfq") // As a clone has it.

	for b.Loop() {
		c.store = store.Open(b.TempDir())
		first := timed(func() { require.Equal(b, commits, c.learn().versionsRead) })
		again := timed(func() { require.Zero(b, c.learn().versionsRead) })
		require.Len(b, c.open().byContent, entries+(commits-1)*changedInEach)
		b.ReportMetric(first.Seconds(), "first-s")
		b.ReportMetric(first.Seconds()/5, "first/target")
		b.ReportMetric(again.Seconds()/first.Seconds(), "again/first")
	}
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}
