package author_test

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/fault"
)

// saying answers every file with the same purpose.
func saying(purpose string) script {
	return writing(func(file dshtest.File) string {
		return path.Base(file.Path) + "[CG5T]: F:" + purpose + " | R:- | A:- | S:-"
	})
}

func writing(entry func(dshtest.File) string) script {
	return func(_ context.Context, files []dshtest.File, say func(string)) error {
		say(dshtest.Answer(files, entry))
		return nil
	}
}

func (r *rig) rewrite(hint string, paths ...string) (author.Result, error) {
	plan, err := r.runner.Plan(r.t.Context(), r.project, author.Options{Rewrite: paths, Hint: hint})
	if err != nil {
		return author.Result{}, err
	}
	return r.runner.Run(r.t.Context(), r.project, plan.Consent)
}

func (r *rig) changes(of author.Result) author.EntryChanges {
	changes, err := r.runner.Changes(r.project, of.ID)
	require.NoError(r.t, err)
	return changes
}

func TestARewriteReplacesTheChosenEntriesAndCanBeUndone(t *testing.T) {
	r := indexed(t)
	before := r.entries()
	r.write("unrelated.go", "package drift\n")
	m := r.use(saying("Better"))

	rewritten, err := r.rewrite("Name the \"callers\"", "./src/")

	require.NoError(t, err)
	assert.Equal(t, []string{"src/a.go", "src/b.go"}, m.paths())
	assert.Contains(t, m.text(), `"Name the \"callers\""`)
	assert.Contains(t, r.entries()["src/a.go"], "Better")
	changes := r.changes(rewritten)
	assert.Equal(t, author.EntryChange{Path: "src/a.go", Old: before["src/a.go"], New: r.entries()["src/a.go"]}, changes.Entries[0])
	assert.True(t, changes.CanUndo)

	r.withoutDSH()
	r.write("src/b.go", "package src // edited since\n")
	undone, err := r.runner.Undo(t.Context(), r.project, rewritten.ID)

	require.NoError(t, err)
	assert.Equal(t, []any{1, rewritten.ID}, []any{undone.Written, undone.Undoes})
	assert.Equal(t, before["src/a.go"], r.entries()["src/a.go"])
	assert.Contains(t, r.entries()["src/b.go"], "Better", "an old entry is not put on new bytes")
	assert.False(t, r.changes(rewritten).CanUndo)
	_, err = r.runner.Undo(t.Context(), r.project, rewritten.ID)
	assert.Equal(t, "rewrite_nothing_to_undo", fault.Code(err))

	r.use(saying("Another try"))
	_, err = r.rewrite("Name the \"callers\"", filepath.Join(r.project.Root, "src", "a.go"))
	require.NoError(t, err)
	assert.Contains(t, r.entries()["src/a.go"], "Another try")
}

func TestOnlyARewriteThatAociTookIsRemembered(t *testing.T) {
	r := indexed(t)
	entryAfterDiscarding := func() string {
		r.git("checkout", "-q", "--", ".")
		r.move("src/a.go", "lib/a.go")
		defer r.git("reset", "-q", "--hard")
		r.withoutDSH()
		return r.plan().Drafts[0].Entry
	}
	r.commit()
	before := r.entries()
	r.use(writing(func(dshtest.File) string { return "a.go[nonsense" }))
	_, err := r.rewrite("", "src/a.go")
	assert.Equal(t, "rewrite_left_over", fault.Code(err))
	assert.Equal(t, before["src/a.go"], entryAfterDiscarding())

	r.use(saying("Better"))
	_, err = r.rewrite("Once more", "src/a.go")
	require.NoError(t, err)
	assert.Contains(t, entryAfterDiscarding(), "Better")
}

func TestARewriteOfNothingIsRefused(t *testing.T) {
	r := indexed(t)
	m := r.use(placeholders)
	for typed, code := range map[string]string{"sr": "rewrite_no_entry", "": "rewrite_no_entry", "database://shop/public/t": "rewrite_table"} {
		_, err := r.rewrite("", "src", typed)
		assert.Equal(t, code, fault.Code(err), typed)
	}
	_, err := r.rewrite(strings.Repeat("长", 1001), "src")
	assert.Equal(t, "rewrite_hint_too_long", fault.Code(err))
	assert.Empty(t, m.sent())
}

func TestAJobListsWhatItWroteAndRemoved(t *testing.T) {
	r := indexed(t)
	before := r.entries()
	r.write("src/a.go", "package src // edited\n")
	r.move("src/b.go", "lib/b.go")
	r.use(placeholders)

	changes := r.changes(r.mustRun())

	assert.Equal(t, author.EntryChanges{Entries: []author.EntryChange{
		{Path: "lib/b.go", New: before["src/b.go"], Reused: true},
		{Path: "src/a.go", Old: before["src/a.go"], New: r.entries()["src/a.go"]},
		{Path: "src/b.go", Old: before["src/b.go"]},
	}}, changes)
}
