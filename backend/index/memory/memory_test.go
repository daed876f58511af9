package memory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

func one(file, text, words string) index.Version {
	return versionOf(map[string]described{file: {text, words}})
}

func draft(file, text, words string) Record {
	return Record{Path: file, Content: contentOf(text), Entry: entryOf(file, words)}
}

func TestEveryRefIsLearnedAndThenOnlyWhatIsNew(t *testing.T) {
	c := newClone(t)
	c.commit(one("src/a.go", "1", "first"))
	c.git("switch", "-qc", "theirs")
	c.commit(one("src/a.go", "2", "a teammate's"))
	c.git("update-ref", "refs/remotes/origin/theirs", "HEAD")
	c.git("switch", "-q", "-")
	c.git("branch", "-qD", "theirs")
	c.commit(one("src/a.go", "3", "third"))

	m := c.learn().Memory

	assert.Equal(t, "first", words(m, "src/a.go", "1"))
	assert.Equal(t, "a teammate's", words(m, "moved/a.go", "2"))
	assert.Empty(t, words(m, "src/renamed.go", "2"))
	assert.Empty(t, words(m, "src/a.go", "4"))
	assert.Zero(t, c.learn().versionsRead)
	c.commit(one("src/a.go", "4", "fourth"))
	assert.Equal(t, 2, c.learn().versionsRead, "the commit and its parent")
	assert.Len(t, c.open().History("src/a.go"), 4)
}

func TestClonesAndWorkTreesShareOneMemory(t *testing.T) {
	c := newClone(t)
	require.NoError(t, c.open().Save(draft("a.go", "1", "never committed")))
	other, tree := c, c
	other.root, tree.root = filepath.Join(t.TempDir(), "other"), filepath.Join(t.TempDir(), "tree")
	c.git("clone", "-q", ".", other.root)
	c.git("worktree", "add", "-q", tree.root)
	stranger := clone{t: t, root: gittest.New(t, "stranger", map[string]string{"x": "x"}), store: c.store}

	assert.Equal(t, "never committed", words(other.open(), "a.go", "1"))
	assert.Equal(t, "never committed", words(tree.open(), "a.go", "1"))
	assert.Empty(t, words(stranger.open(), "a.go", "1"))

	c.commit(one("a.go", "2", "not pushed"))
	c.learn()
	other.commit(one("a.go", "3", "read although the first clone's commits are unknown here"))
	other.commit(one("a.go", "4", "later"))
	assert.NotEmpty(t, words(other.learn().Memory, "a.go", "3"))
}

func TestHistoryThatAShallowCloneFetchesLaterIsLearned(t *testing.T) {
	c := newClone(t)
	c.commit(one("a.go", "1", "old"))
	c.commit(one("a.go", "2", "new"))
	shallow := c
	shallow.root = filepath.Join(t.TempDir(), "shallow")
	c.git("clone", "-q", "--no-local", "--depth=1", ".", shallow.root)
	require.Empty(t, words(shallow.learn().Memory, "a.go", "1"))

	shallow.git("fetch", "-q", "--unshallow")

	assert.Equal(t, "old", words(shallow.learn().Memory, "a.go", "1"))
	assert.Zero(t, shallow.learn().versionsRead, "now it is whole")
}

func TestABloblessCloneLearnsWhatItHasAndHidesNothingFromAFullOne(t *testing.T) {
	c := newClone(t)
	c.commit(one("a.go", "1", "old"))
	c.commit(one("a.go", "2", "new"))
	c.git("config", "uploadpack.allowFilter", "true")
	blobless := c
	blobless.root = filepath.Join(t.TempDir(), "blobless")
	c.git("clone", "-q", "--no-local", "--filter=blob:none", ".", blobless.root)
	whole, err := git.Repo{Root: blobless.root}.HasWholeHistory(t.Context())
	require.NoError(t, err)
	assert.False(t, whole)

	blobless.git("config", "user.name", "Test")
	blobless.git("config", "user.email", "test@example.invalid")
	blobless.commit(one("a.go", "3", "newest"))

	learned := blobless.learn().Memory
	assert.Equal(t, "new", words(learned, "a.go", "2"), "it lies past a commit whose files are missing")
	require.Empty(t, words(learned, "a.go", "1"), "nothing is downloaded")

	assert.Equal(t, "old", words(c.learn().Memory, "a.go", "1"))
	assert.Equal(t, "old", words(blobless.learn().Memory, "a.go", "1"))
}

func TestDraftsOutliveAnyChangeOfHistoryAndAHalfWrittenLine(t *testing.T) {
	c := clone{t: t, root: t.TempDir(), store: store.Open(t.TempDir())}
	c.git("init", "-q")
	require.NoError(t, c.learn().Save(draft("a.go", "1", "before any commit")))
	c.commit(one("z.go", "z", "z"))
	m := c.open()
	require.NoError(t, m.Save(draft("b.go", "2", "kept"), draft("c.go", "3", "cut")))
	info, err := os.Stat(m.file)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(m.file, info.Size()-9))
	c.git("commit", "-q", "--amend", "-m", "Another first commit")
	require.NoError(t, c.open().Save(draft("d.go", "4", "later")))

	m = c.open()
	found := []string{words(m, "a.go", "1"), words(m, "b.go", "2"), words(m, "c.go", "3"), words(m, "d.go", "4")}
	assert.Equal(t, []string{"before any commit", "kept", "", "later"}, found)
}

func TestARewrittenEntryDoesNotComeBack(t *testing.T) {
	c := newClone(t)
	c.commit(one("old/a.go", "1", "poor"))
	c.git("branch", "lagging")
	c.commit(one("new/a.go", "1", "poor"))
	c.commit(one("new/a.go", "1", "good"))
	c.learn()
	c.git("switch", "-q", "lagging")
	c.commit(one("third/a.go", "1", "poor"))

	m := c.learn().Memory
	for _, file := range []string{"old/a.go", "new/a.go", "third/a.go"} {
		assert.Equal(t, "good", words(m, file, "1"), file)
	}

	c.git("switch", "-q", "-")
	c.git("revert", "--no-edit", "HEAD")
	assert.Equal(t, "poor", words(c.learn().Memory, "new/a.go", "1"), "someone chose it again")
}

func TestOnlyAVersionThatHangsTogetherIsLearned(t *testing.T) {
	changed := func(name string, change func([]byte) []byte) index.Version {
		version := one("src/a.go", "1", "first")
		version[name] = change(version[name])
		return version
	}
	crlf := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }
	compact := func(text []byte) []byte {
		var short bytes.Buffer
		require.NoError(t, json.Compact(&short, text))
		return short.Bytes()
	}
	with := func(text string) func([]byte) []byte { return func([]byte) []byte { return []byte(text) } }
	for name, test := range map[string]struct {
		version index.Version
		want    string
	}{
		"CRLF in the volume":   {changed(aoci.CodeFile, crlf), "first"},
		"CRLF in the baseline": {changed(aoci.BaselineFile, crlf), "first"},
		"CRLF in the tags":     {changed(aoci.MetaFile, crlf), "first"},
		"formatted baseline":   {changed(aoci.BaselineFile, compact), "first"},
		"the other side's":     {changed(aoci.CodeFile, with(string(one("src/a.go", "2", "second")[aoci.CodeFile]))), ""},
		"no baseline":          {changed(aoci.BaselineFile, with("")), ""},
		"another language":     {changed(aoci.ConfigFile, with(`{"locale": "zh-CN"}`)), ""},
		"other tags":           {changed(aoci.MetaFile, with(meta+"#B Module: X-Other\n")), ""},
	} {
		m := clone{t: t, root: t.TempDir(), store: store.Open(t.TempDir())}.open()
		require.NoError(t, m.LearnVersion(test.version))
		assert.Equal(t, test.want, words(m, "src/a.go", "1"), name)
	}
}

func TestBackupsAreLearned(t *testing.T) {
	c := newClone(t)
	require.NoError(t, index.NewGate(c.store, nil).Backups(c.root).Put(one("a.go", "1", "thrown away")))
	assert.Equal(t, "thrown away", words(c.learn().Memory, "a.go", "1"))
}

func TestAFullMemoryKeepsItsNewerHalf(t *testing.T) {
	defer func(usual int64) { mostBytes = usual }(mostBytes)
	mostBytes = 8 << 10
	c := newClone(t)
	c.commit(one("a.go", "committed", "old"))
	m := c.learn().Memory
	var drafts []Record
	for i := range 100 {
		drafts = append(drafts, draft("a.go", fmt.Sprint(i), "new"))
	}
	require.NoError(t, m.Save(drafts[:99]...))
	require.NoError(t, m.Save(drafts[99]))

	info, err := os.Stat(m.file)
	require.NoError(t, err)
	assert.LessOrEqual(t, info.Size(), mostBytes)
	assert.Empty(t, words(c.open(), "a.go", "0"))
	assert.Equal(t, "new", words(c.open(), "a.go", "99"))
	assert.Zero(t, c.learn().versionsRead)
}
