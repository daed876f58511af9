package author_test

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/project/attach"
)

func (r *rig) withoutDSH() {
	r.runner.StartModel = func(context.Context) (author.Model, model.Account, error) {
		return nil, model.Account{}, fault.New("job_no_dsh")
	}
}

func (r *rig) commit() {
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "Work")
}

func (r *rig) move(from, to string) {
	require.NoError(r.t, os.MkdirAll(filepath.Join(r.project.Root, path.Dir(to)), 0o700))
	r.git("add", "--", from)
	r.git("mv", from, to)
}

func TestWhatATeammatePaidForIsFreeWithAnyLineEnds(t *testing.T) {
	theirs := indexed(t)
	theirs.commit()
	theirs.write("src/a.go", "package src\n\n// theirs\n")
	theirs.write("src/new.go", "package src // new\n")
	theirs.use(placeholders)
	theirs.mustRun()
	theirs.commit()
	root := filepath.Join(t.TempDir(), "mine")
	theirs.git("clone", "-q", ".", root)
	mine := newRig(t, theirs.program, root)
	mine.git("reset", "-q", "--hard", "HEAD~")
	mine.write("src/a.go", "package src\r\n\r\n// theirs\r\n")
	mine.write("elsewhere/new.go", "package src // new\n")
	mine.git("rm", "-q", "src/b.go")
	mine.withoutDSH()

	plan := mine.plan()
	mine.mustRun()

	assert.Equal(t, author.Cost{Reused: 2, Removed: 1}, plan.Cost)
	assert.True(t, plan.CanStart)
	assert.Equal(t, theirs.entries()["src/a.go"], mine.entries()["src/a.go"])
	assert.Equal(t, theirs.entries()["src/new.go"], mine.entries()["elsewhere/new.go"])
}

func TestAnEntryThatNearlyFitsIsSentInPlaceOfTheSource(t *testing.T) {
	r := unindexed(t, map[string]string{
		"old/user.go": numberedLines(9, "user"), "old/used.go": numberedLines(9, "used"),
		"name.go": numberedLines(9, "name"), "spaced.go": numberedLines(9, "spaced"),
	})
	// This model keeps naming the old path even when it is told of the move.
	stubborn := writing(func(file dshtest.File) string {
		if path.Base(file.Path) == "user.go" {
			return strings.Replace(file.Entry(), "R:-", "R:code:old/used.go", 1)
		}
		return file.Entry()
	})
	r.use(stubborn)
	r.mustRun()
	before := r.entries()
	r.move("old", "new")
	r.move("name.go", "renamed.go")
	r.write("spaced.go", strings.ReplaceAll(numberedLines(9, "spaced"), "// ", "\t//\t"))
	m := r.use(stubborn)

	result := r.mustRun()

	assert.Equal(t, []string{"new/user.go", "renamed.go", "spaced.go"}, m.paths())
	assert.NotContains(t, m.text(), "line 7 of")
	for _, file := range []string{"old/user.go", "name.go", "spaced.go"} {
		assert.Contains(t, m.text(), fmt.Sprintf("Old entry: %q", before[file]))
	}
	assert.Contains(t, m.text(), `"old/used.go" is now "new/used.go"`)
	assert.Contains(t, m.text(), `from "name.go"`)
	assert.Contains(t, m.text(), "Only white space")
	assert.Equal(t, []int{1, 3}, []int{result.Reused, result.Removed})
	assert.Equal(t, before["old/used.go"], r.entries()["new/used.go"])
}

func TestAnOldAociIsNeverLeftWithALineThatItCannotRemove(t *testing.T) {
	program := aocitest.Program(t)
	if !aocitest.Real() {
		program = aocitest.As(t, aocitest.RC5)
	}
	r := unindexedWith(t, program, map[string]string{"old/a.go": numberedLines(9, "a")})
	r.use(placeholders)
	r.mustRun()
	r.move("old", "new")
	r.write("other/a.go", numberedLines(9, "a"))
	m := r.use(placeholders)

	assert.Equal(t, 1, r.mustRun().Reused)
	assert.Equal(t, []string{"other/a.go"}, m.paths())
	assert.NotContains(t, m.text(), "line 7 of")

	r.move("new", "old")
	r.withoutDSH()
	assert.Equal(t, 1, r.mustRun().Removed)
}

func TestThePreviewOfACloneCountsWhatTheMemoryHas(t *testing.T) {
	files := manyFiles(5)
	files[".gitattributes"] = "* text=auto eol=lf\n"
	r := unindexed(t, files)
	r.use(placeholders)
	r.mustRun()
	root := filepath.Join(t.TempDir(), "second")
	r.git("clone", "-q", ".", root)
	gittest.Write(t, root, "src/f000.go", "package edited\n")

	preview, err := r.engine.Preview(t.Context(), attach.Request{Path: root, Locale: "en-US"})
	require.NoError(t, err)
	r.project.Root = root
	require.NoError(t, r.program.In(root).Init(t.Context(), "en-US"))
	require.NoError(t, r.program.In(root).Scan(t.Context()))

	assert.Equal(t, 1, preview.Cost.Entries)
	assert.Equal(t, r.plan().Cost, preview.Cost)
}

func TestAnEntryThatOnlyAnEarlierAociRefusedIsReusedLikeAnyOther(t *testing.T) {
	const text, entry = "package a\n", "a.go[CG5T]: F:Paid for | R:- | A:- | S:-"
	r := unindexed(t, map[string]string{"src/a.go": text})
	remembered, err := memory.OpenAt(t.Context(), r.engine.Store, r.project.Root)
	require.NoError(t, err)
	require.NoError(t, remembered.Save(memory.Record{
		Path: "src/a.go", Content: index.ContentOf([]byte(text)), Entry: entry, Refusals: 1, Reason: "No.", RefusedBy: "0.0.1",
	}))
	r.use(placeholders)
	r.mustRun()

	r.git("mv", "src", "lib")
	m := r.use(placeholders)
	r.mustRun()

	assert.Empty(t, m.sent())
	assert.Equal(t, entry, r.entries()["lib/a.go"])
}
