package project_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// diverge gives main and the branch "theirs" a commit each, with the index up to date. It ends on main.
func (b *bench) diverge(p store.Project, theirs, ours func()) {
	gittest.Git(b.t, p.Root, "switch", "--quiet", "--create", "theirs")
	for _, change := range []func(){theirs, ours} {
		change()
		aocitest.Fill(b.t, b.aoci, p.Root)
		gittest.Commit(b.t, p.Root, "Work")
		gittest.Git(b.t, p.Root, "switch", "--quiet", "main")
	}
}

func (b *bench) editing(p store.Project, file, line string) func() {
	return func() { appendTo(b.t, p.Root, file, line+"\n") }
}

// clash runs Git's commands, of which the last must stop at a conflict.
func clash(t *testing.T, root, commands string) {
	t.Helper()
	var err error
	for command := range strings.SplitSeq(commands, ";") {
		require.NoError(t, err)
		_, err = git.Repo{Root: root}.Run(t.Context(), strings.Fields(command)...)
	}
	require.NotEmpty(t, gittest.Git(t, root, "ls-files", "--unmerged"), "%v", err)
}

func (b *bench) stored(p store.Project) state.Status {
	states, err := b.store.States.Read()
	require.NoError(b.t, err)
	return states.Of(p.Slug)
}

func (b *bench) combined(p store.Project) state.Status {
	b.t.Helper()
	_, err := b.Combine(b.t.Context(), p)
	require.NoError(b.t, err)
	assert.Empty(b.t, gittest.Git(b.t, p.Root, "ls-files", "--unmerged"))
	return b.stored(p)
}

func (b *bench) noticed(p store.Project) state.Status {
	require.NoError(b.t, b.NoticeGit(b.t.Context(), p))
	return b.stored(p)
}

func TestEveryKindOfConflictIsNoticedAndCombined(t *testing.T) {
	const stashTheirs = "switch theirs; reset HEAD^; stash; switch main;"
	for name, commands := range map[string]string{
		"merge":                      "merge theirs",
		"squash":                     "merge --squash theirs",
		"rebase":                     "rebase theirs",
		"cherry-pick":                "cherry-pick theirs",
		"revert":                     "switch theirs; revert --no-edit HEAD; branch undone; switch main; revert undone",
		"stash":                      stashTheirs + "stash pop",
		"older stash":                stashTheirs + "branch -D theirs; rm README.md; stash; stash pop stash@{1}",
		"switch with an unsaved one": "reset HEAD^; switch --merge theirs",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.StandIn)
			p := b.indexed()
			b.diverge(p, b.editing(p, "README.md", "Theirs."), b.editing(p, "src/b.go", "// ours"))
			b.checked(p)
			clash(t, p.Root, commands)
			assert.Equal(t, state.ActionCombine, b.noticed(p).Next)
			assert.Equal(t, state.Aligned, b.combined(p).State)
			assert.Contains(t, gittest.Read(t, p.Root, "README.md"), "Theirs.")
			assert.Contains(t, gittest.Read(t, p.Root, "src/b.go"), "// ours")
		})
	}
}

func TestOwnConflictsComeFirstAndAreDriftAfterwards(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	b.diverge(p, func() {
		b.editing(p, "src/a.go", "// theirs")()
		b.editing(p, "src/b.go", "// theirs")()
		b.editing(p, "src/a_test.go", "// theirs")()
		require.NoError(t, b.aoci.In(p.Root).AcknowledgeTests(t.Context(), "them"))
	}, b.editing(p, "src/a.go", "// ours"))
	clash(t, p.Root, "merge theirs")

	assert.Contains(t, b.noticed(p).Problem.Error(), "come first: src/a.go")
	_, err := b.Combine(t.Context(), p)
	assert.Equal(t, fault.ConflictsComeFirst, fault.Code(err))

	gittest.Write(t, p.Root, "src/a.go", "package src // both\n")
	gittest.Git(t, p.Root, "add", "src/a.go")
	assert.Equal(t, state.ActionCombine, b.noticed(p).Next)
	status := b.combined(p)
	assert.Equal(t, state.Drifted, status.State, "the test that they reviewed needs no second review")
	assert.Equal(t, []string{"src/a.go"}, status.Drift.Paths())
}

func TestCombiningCanBeCancelledUndoneAndRepeated(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	b.diverge(p, b.editing(p, "README.md", "Theirs."), b.editing(p, "src/b.go", "// ours"))
	clash(t, p.Root, "merge theirs")
	look := func() []any {
		version, err := index.At(p.Root).Version()
		require.NoError(t, err)
		return []any{version, gittest.Git(t, p.Root, "ls-files", "--stage")}
	}
	conflict := look()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := b.Combine(progress.Listen(ctx, func(update progress.Update) {
		if update.Step.Key == "step.carrying" {
			cancel()
		}
	}), p)
	assert.Equal(t, fault.Cancelled, fault.Code(err))
	assert.Equal(t, conflict, look())

	assert.Equal(t, state.Aligned, b.combined(p).State)
	status, err := b.UndoCombine(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, state.ActionCombine, status.Next)
	assert.Equal(t, conflict, look())

	gittest.Git(t, p.Root, "merge", "--abort")
	assert.Equal(t, state.Unchecked, b.noticed(p).State)

	clash(t, p.Root, "merge theirs")
	assert.Equal(t, state.Aligned, b.combined(p).State)
	gittest.Git(t, p.Root, "commit", "--quiet", "--no-edit")
	_, err = b.UndoCombine(t.Context(), p)
	assert.Equal(t, "combine_not_undoable", fault.Code(err))
}

func (b *bench) putEntry(p store.Project, file, text string) {
	now, err := index.At(p.Root).Measure(file)
	require.NoError(b.t, err)
	session, err := b.gate.Open(b.t.Context(), p.Root)
	require.NoError(b.t, err)
	defer session.Close()
	_, err = session.Call(b.t.Context(), aoci.UpdateTool, aoci.EntryUpdate{Entries: []aoci.NewEntry{{Path: file, SHA256: now.SHA256, Text: text}}})
	require.NoError(b.t, err)
}

func (b *bench) entryOf(p store.Project, file string) string {
	entries, err := index.At(p.Root).Entries()
	require.NoError(b.t, err)
	for _, entry := range entries {
		if entry.Path == file {
			return entry.Text
		}
	}
	return ""
}

func TestARewriteFollowsTheFileThatTheOtherSideMoved(t *testing.T) {
	const rewritten = "a.go[CG5T]: F:Better words | R:- | A:- | S:-"
	for name, commands := range map[string]string{"we rewrote": "merge theirs", "we moved": "switch theirs; merge main"} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.Program)
			p := b.indexed()
			old := b.entryOf(p, "src/a.go")
			b.diverge(p, func() {
				gittest.Write(t, p.Root, "lib/a.go", gittest.Read(t, p.Root, "src/a.go"))
				remove(t, p.Root, "src/a.go")
				session, err := b.gate.Open(t.Context(), p.Root)
				require.NoError(t, err)
				defer session.Close()
				require.NoError(t, session.RemoveEntry(t.Context(), "src/a.go"))
				b.putEntry(p, "lib/a.go", old)
				require.Equal(t, old, b.entryOf(p, "lib/a.go"))
			}, func() { b.putEntry(p, "src/a.go", rewritten) })
			clash(t, p.Root, commands)

			assert.Equal(t, state.Aligned, b.combined(p).State)
			assert.Equal(t, rewritten, b.entryOf(p, "lib/a.go"))
			assert.NotContains(t, gittest.Git(t, p.Root, "show", ":"+aoci.CodeFile), old)
		})
	}
}

func TestCombiningKeepsTheirRewriteAndTheirScope(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	const rewritten = "a.go[CG5T]: F:Better words | R:- | A:- | S:-"
	b.diverge(p, func() {
		gittest.Write(t, p.Root, "data/big.csv", "1,2\n")
		_, err := b.LeaveOut(t.Context(), p, []string{"data"}, nil)
		require.NoError(t, err)
		b.putEntry(p, "README.md", "README.md[CG5T]: F:Their words | R:- | A:- | S:-")
	}, func() { b.putEntry(p, "src/a.go", rewritten) })
	clash(t, p.Root, "merge theirs")

	assert.Equal(t, state.Aligned, b.combined(p).State)
	assert.Contains(t, gittest.Read(t, p.Root, aoci.CodeFile), rewritten)
	assert.Contains(t, gittest.Read(t, p.Root, aoci.CodeFile), "Their words")
	assert.Equal(t, gittest.Git(t, p.Root, "show", "theirs:"+aoci.ConfigFile), gittest.Git(t, p.Root, "show", ":"+aoci.ConfigFile))
}

func TestSettingsThatBothSidesChangedAreNamed(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	setting := func(size, file string) func() {
		return func() {
			require.NoError(t, b.aoci.In(p.Root).SetConfig(t.Context(), "overview_delivery.chunk_tokens", size))
			b.editing(p, file, "// more")()
		}
	}
	b.diverge(p, setting("5000", "src/a.go"), setting("6000", "src/b.go"))
	clash(t, p.Root, "merge theirs")
	plan, err := b.PlanCombine(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, []string{aoci.ConfigFile}, plan.OneSided)
	assert.Equal(t, state.Aligned, b.combined(p).State)
	assert.Contains(t, gittest.Read(t, p.Root, aoci.ConfigFile), "6000")
}

func TestAFolderThatTheyMovedKeepsItsEntries(t *testing.T) {
	b := newBench(t, func(t testing.TB) aoci.Program {
		if aocitest.Real() {
			return aocitest.Program(t)
		}
		return aocitest.As(t, aocitest.RC5)
	})
	p := b.indexed()
	b.diverge(p, func() {
		gittest.Write(t, p.Root, "docs/README.md", gittest.Read(t, p.Root, "README.md"))
		remove(t, p.Root, "README.md")
		session, err := b.gate.Open(t.Context(), p.Root)
		require.NoError(t, err)
		defer session.Close()
		require.NoError(t, session.RemoveEntry(t.Context(), "README.md"))
	}, b.editing(p, "src/b.go", "// ours"))
	clash(t, p.Root, "merge theirs")
	// An unreviewed test holds up aoci's own batches, but must not hold up their entries.
	appendTo(t, p.Root, "src/a_test.go", "// unreviewed\n")

	status := b.combined(p)
	assert.Equal(t, state.ActionReviewTests, status.Next)
	assert.Empty(t, status.Drift.Paths())
}

func TestAMergeThatFavoursOneSideCallsNoOldEntryUpToDate(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.attach(gittest.New(t, "app", gittest.Sample())).Project
	aocitest.Fill(t, b.aoci, p.Root)
	gittest.Commit(t, p.Root, "Index")
	// The two entries are neighbours, so Git takes both from their side.
	b.diverge(p, b.editing(p, "src/a.go", "// theirs"), b.editing(p, "src/b.go", "// ours"))
	gittest.Git(t, p.Root, "merge", "--quiet", "--no-edit", "--strategy-option=theirs", "theirs")
	assert.Equal(t, []string{"src/b.go"}, b.checked(p).Drift.Changed)
}
