package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/scope"
	"aocitray/backend/state"
)

// approving stands for the person at the stand-in's console.
func approving(_, _ string, args ...string) error {
	return os.WriteFile(args[len(args)-1], []byte("{}"), 0o600)
}

// oldAoci is the stand-in as rc5, or else the real aoci if that is rc5.
func oldAoci(t testing.TB) aoci.Program {
	if !aocitest.Real() {
		return aocitest.As(t, aocitest.RC5)
	}
	program := aocitest.Program(t)
	if program.Version != aocitest.RC5 {
		t.Skip("later releases do not refuse this")
	}
	return program
}

func TestAFolderComesBackAsForeseenWithoutItsGeneratedFiles(t *testing.T) {
	b := newBench(t, aocitest.Program)
	files := gittest.Sample()
	files["web/[id]/page.js"], files["web/[id]/yarn.lock"], files["web/[id]/page.test.js"] = "export {}\n", "# lock\n", "test()\n"
	attached := b.attach(gittest.New(t, "shop", files), "web/[id]")
	p, change := attached.Project, scope.Adjustment{TakeIn: []string{"web/[id]/"}}
	gittest.Write(t, p.Root, ".aoci-notes/.aoci/note.json", "{}\n")
	before := contents(t, p.Root)

	outlook, err := b.ForeseeScope(t.Context(), p, change)
	require.NoError(t, err)
	assert.NotContains(t, outlook.Folders, scope.Folder{Path: ".aoci-notes", Unsent: 1}, "the team's notes are no choice")
	assert.Equal(t, before, contents(t, p.Root))
	assert.Equal(t, []string{"web/[id]"}, outlook.LeftOutFolders)
	assert.Equal(t, []string{"web/[id]/page.js"}, outlook.Enters)
	assert.Contains(t, outlook.Folders, scope.Folder{Path: "web/[id]", Files: 1, Lines: 1, Unsent: 2})
	assert.False(t, outlook.NeedsApproval)

	for range 2 {
		status, err := b.ChangeScope(t.Context(), p, change, noConsole)
		require.NoError(t, err)
		assert.Equal(t, attached.Status.Files+1, status.Files)
	}
}

func TestAFolderThatIsLeftOutLosesItsEntriesOnceThePersonApproves(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, change := b.indexed(), scope.Adjustment{LeaveOut: []string{"src"}}
	entries := b.checked(p).Entries
	outlook, err := b.ForeseeScope(t.Context(), p, change)
	require.NoError(t, err)
	assert.Equal(t, []string{"src/a.go", "src/b.go"}, outlook.Leaves)
	assert.True(t, outlook.NeedsApproval)

	config := gittest.Read(t, p.Root, aoci.ConfigFile)
	_, err = b.ChangeScope(t.Context(), p, change, noConsole)
	require.Error(t, err)
	assert.Equal(t, config, gittest.Read(t, p.Root, aoci.ConfigFile))

	status, err := b.ChangeScope(t.Context(), p, change, approving)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)
	assert.Equal(t, entries-2, status.Entries)

	_, err = b.ForeseeScope(t.Context(), p, scope.Adjustment{TakeIn: []string{"src/a.go"}})
	assert.Equal(t, "scope_still_out", fault.Code(err))
	status, err = b.ChangeScope(t.Context(), p, scope.Adjustment{TakeIn: []string{"src"}}, noConsole)
	require.NoError(t, err)
	assert.Equal(t, state.ActionUpdateIndex, status.Next)
}

func TestARenamedTestIsReviewedOnceGitIsTold(t *testing.T) {
	b := newBench(t, oldAoci)
	p := b.indexed()
	require.NoError(t, os.Rename(filepath.Join(p.Root, "src/a_test.go"), filepath.Join(p.Root, "src/c_test.go")))
	b.checked(p)
	shown, err := b.Changes(p)
	require.NoError(t, err)

	_, err = b.AcknowledgeTests(t.Context(), p, shown.RunID)
	require.Equal(t, "tests_deletion_unstaged", fault.Code(err))
	require.NoError(t, b.StageDeletedTests(t.Context(), p, shown.RunID))
	assert.Contains(t, gittest.Git(t, p.Root, "status", "--porcelain"), "D  src/a_test.go\n?? src/c_test.go")
	status, err := b.AcknowledgeTests(t.Context(), p, shown.RunID)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)
}

func TestARefusedScopeEditIsStillShownWithItsCause(t *testing.T) {
	b := newBench(t, oldAoci)
	p := b.indexed()
	b.checked(p)
	refusal := func() string {
		edit, err := b.ScopeEdit(t.Context(), p)
		require.NoError(t, err)
		require.Len(t, edit.Added, 1)
		assert.Equal(t, "README.md", edit.Added[0].Pattern)
		assert.Equal(t, []string{"README.md"}, edit.Leaves)
		require.NotNil(t, edit.Problem)
		return edit.Problem.Code
	}
	require.NoError(t, b.aoci.In(p.Root).Exclude(t.Context(), aoci.Rule{ID: "mine", Pattern: "README.md", Kind: "file"}, "test"))
	assert.Equal(t, "leave_out_refused", refusal())
	appendTo(t, p.Root, "src/a.go", "// more\n")
	assert.Equal(t, "scope_source_stale", refusal())
}

func TestAnEditThatWaitsForATestReviewGoesInWithTheEndOfReviews(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	editScope(t, b, p.Root)
	appendTo(t, p.Root, "src/a_test.go", "// more\n")
	_, err := b.ApplyScope(t.Context(), p, false, noConsole)
	require.Equal(t, "scope_tests_pending", fault.Code(err))
	_, err = b.ApplyScope(t.Context(), p, true, noConsole)
	require.NoError(t, err)

	appendTo(t, p.Root, "src/a_test.go", "// and more\n")
	assert.Equal(t, state.Aligned, b.checked(p).State)
}
