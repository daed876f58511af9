package brief

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

// openConversation is told of more than two files.
func openConversation(t *testing.T) *rig {
	entries := map[string]string{}
	for _, name := range []string{"a.go", "b.go", "c.go", "lib/d.go", "lib/e.go", "lib/f.go"} {
		entries[name] = fields("CG5T", "Works")
	}
	r := newRig(t, entries)
	require.NoError(t, r.Store.Settings.Update(func(settings *store.Settings) { settings.DSH.TellChangesOver = 2 }))
	require.Empty(t, r.turn(Turn{}))
	return r
}

func (r *rig) turn(turn Turn) string {
	r.t.Helper()
	notice, err := r.Turn(r.t.Context(), r.project, turn)
	require.NoError(r.t, err)
	return notice
}

func (r *rig) edit(text string, names ...string) {
	for _, name := range names {
		r.write(name, text)
	}
}

// working keeps the conversation's own work clear of the clock's lag on both sides.
func working(work func()) []Span {
	time.Sleep(2 * clockLag)
	from := time.Now().UnixMilli()
	work()
	span := Span{From: from, Until: time.Now().UnixMilli()}
	time.Sleep(2 * clockLag)
	return []Span{span}
}

func TestSmallChangesAddUpAndAreToldOnce(t *testing.T) {
	r := openConversation(t)
	began := r.hash()
	r.edit("new", "a.go", "新.go")
	assert.Empty(t, r.turn(Turn{}))
	require.NoError(t, os.Remove(filepath.Join(r.project.Root, "b.go")))
	assert.Empty(t, r.turn(Turn{Ending: true}))
	assert.Empty(t, r.turn(Turn{Conversation: "a later one"}))

	notice := r.turn(Turn{})
	assert.Contains(t, notice, "changed \"a.go\"\nremoved \"b.go\"\nadded \"新.go\"")
	assert.Contains(t, notice, began)
	assert.Empty(t, r.turn(Turn{}))
}

func TestAConversationIsNotToldOfItsOwnWork(t *testing.T) {
	r := openConversation(t)
	r.edit("theirs", "a.go")
	require.Empty(t, r.turn(Turn{}))
	r.edit("theirs", "b.go", "c.go")
	own := working(func() {
		r.edit("mine", "mine.go", "a.go")
		gittest.Git(t, r.project.Root, "mv", "lib", "moved")
	})
	notice := r.turn(Turn{Working: own})
	assert.Contains(t, notice, "3 in all")
	assert.Contains(t, notice, "changed \"a.go\"\nchanged \"b.go\"\nchanged \"c.go\"")
}

func TestTheSameBytesAndTheIndexItselfAreNoChange(t *testing.T) {
	r := openConversation(t)
	r.edit("for a while", "a.go", "b.go")
	assert.Empty(t, r.turn(Turn{}))
	for name := range r.entries {
		r.write(name, "// "+name+"\n")
		r.entries[name] += " again"
	}
	r.writeIndex()
	r.edit("new", "c.go", "lib/d.go")
	assert.Empty(t, r.turn(Turn{}))
}

func TestANoticeOfManyFilesStaysShort(t *testing.T) {
	r := openConversation(t)
	for i := range 300 {
		r.write(fmt.Sprintf("generated/file%03d.go", i), "new")
	}
	notice := r.turn(Turn{})
	assert.Less(t, len(notice), 3500)
	assert.Regexp(t, `(?s)300 in all.*\nand \d+ more$`, notice)
}

func TestFilesThatMayNoLongerBeReadAreNotNamed(t *testing.T) {
	r := openConversation(t)
	r.edit("new", "diary/x.txt", "diary/y.txt")
	require.Empty(t, r.turn(Turn{}))
	r.write(".gitignore", "diary/\n")
	r.edit("new", "a.go", "b.go")
	notice := r.turn(Turn{})
	assert.Contains(t, notice, "3 in all")
	assert.NotContains(t, notice, "diary")
}

func TestRecordsFromAClockThatWasAheadDoNotPushOutANewConversation(t *testing.T) {
	r := openConversation(t)
	conversations := r.shelfOf(r.project.Root, conversationsShelf)
	nextYear := time.Now().AddDate(1, 0, 0)
	for i := range recordsKept {
		path := conversations.path(fmt.Sprint(i))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		require.NoError(t, os.Chtimes(path, nextYear, nextYear))
	}
	require.Empty(t, r.turn(Turn{}))

	r.edit("changed", "a.go", "b.go", "c.go")
	assert.Contains(t, r.turn(Turn{}), "3 in all")
}
