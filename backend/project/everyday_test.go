package project_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/project/repair"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// sparse checks out only the folders or patterns given.
func sparse(t *testing.T, root string, args ...string) {
	// Git leaves a file on disk if its date is not the one that it knows.
	gittest.Git(t, root, "update-index", "-q", "--refresh")
	gittest.Git(t, root, append([]string{"sparse-checkout", "set"}, args...)...)
}

func (b *bench) proposed(p store.Project) repair.RestorePoint {
	b.t.Helper()
	versions, err := b.Versions(b.t.Context(), p)
	require.NoError(b.t, err)
	i := slices.IndexFunc(versions, func(v repair.RestorePoint) bool { return v.Proposed })
	require.GreaterOrEqual(b.t, i, 0, "no version is proposed")
	return versions[i]
}

func (b *bench) restoreProposed(p store.Project) state.Status {
	b.t.Helper()
	version := b.proposed(p)
	status, err := b.Restore(b.t.Context(), p, version.Source, version.ID)
	require.NoError(b.t, err)
	return status
}

func TestFilesThatASparseCheckoutHidesKeepTheirEntries(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	sparse(t, p.Root, "--cone", aoci.StateDir)
	status := b.checked(p)
	assert.Equal(t, state.Aligned, status.State, status.Problem)
	assert.Equal(t, "summary.aligned_sparse", status.Summary.Key)
	assert.Equal(t, status.Entries, status.Files)

	session, err := b.gate.Open(t.Context(), p.Root)
	require.NoError(t, err)
	assert.Equal(t, "file_hidden", fault.Code(session.RemoveEntry(t.Context(), "src/a.go")), "an agent's removal")
	session.Close()

	remove(t, p.Root, "README.md")
	_, report, err := b.Examine(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, []string{"README.md"}, report.CodeDrift.Orphan, "what a job would remove")
	_, err = b.RemoveOrphans(t.Context(), p, []string{"README.md"})
	require.NoError(t, err)

	gittest.Git(t, p.Root, "sparse-checkout", "disable")
	assert.Equal(t, "summary.aligned", b.checked(p).Summary.Key)
}

func TestASparseCheckoutWithoutTheIndexIsNamedAndWidened(t *testing.T) {
	for name, args := range map[string][]string{"cone": {"--cone", "src"}, "patterns": {"--no-cone", "/src/"}} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.Program)
			root := aocitest.Indexed(t, b.aoci, "app")
			sparse(t, root, args...)
			attached := b.attach(root)
			p := attached.Project
			assert.Equal(t, state.ActionShowIndex, attached.Status.Next, "no second index is set up")
			status, err := b.ShowIndex(t.Context(), p)
			require.NoError(t, err)
			assert.Equal(t, state.Aligned, status.State, status.Problem)
			assert.Empty(t, gittest.Git(t, p.Root, "status", "--porcelain"))
		})
	}
}

func TestABranchOlderThanTheIndexIsNoAlarmAndGitCanSwitchBack(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	b.checked(p)
	onMain := gittest.Git(t, p.Root, "rev-parse", "HEAD")
	gittest.Git(t, p.Root, "switch", "-q", "-c", "old", "HEAD~")
	status := b.checked(p)
	assert.Equal(t, state.NotOnBranch, status.State)
	assert.EqualValues(t, "main", status.Summary.Args["branch"])
	assert.False(t, status.Alarm)
	assert.Empty(t, status.Next)

	versions, err := b.Versions(t.Context(), p)
	require.NoError(t, err)
	assert.Empty(t, versions)
	_, err = b.Restore(t.Context(), p, repair.FromGit, onMain)
	assert.Equal(t, "index_on_other_branch", fault.Code(err))
	_, err = b.LeaveOut(t.Context(), p, []string{"src"}, nil)
	assert.Equal(t, "index_on_other_branch", fault.Code(err))
	_, err = b.ForeseeScope(t.Context(), p, scope.Adjustment{})
	assert.Equal(t, "index_on_other_branch", fault.Code(err))
	// An agent would be told by aoci to make a second index.
	_, err = b.gate.Open(t.Context(), p.Root)
	assert.Equal(t, "index_on_other_branch", fault.Code(err))
	gittest.Git(t, p.Root, "switch", "-q", "main")
	assert.Equal(t, state.Aligned, b.checked(p).State)
}

func TestLeavingOutMakesNoConfigurationWhereTheSetUpWasDiscarded(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.attach(gittest.New(t, "app", gittest.Sample())).Project
	gittest.Git(t, p.Root, "clean", "-fdxq")
	_, err := b.LeaveOut(t.Context(), p, []string{"src"}, nil)
	require.Error(t, err)
	assert.Equal(t, state.ActionFinishSetup, b.checked(p).Next)
}

func TestRestoreProposesThisBranchsOwnVersion(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	update := func(file string) {
		gittest.Write(t, p.Root, file, "package src\n")
		aocitest.Fill(t, b.aoci, p.Root)
		b.checked(p)
	}
	gittest.Git(t, p.Root, "switch", "-q", "-c", "功能")
	update("src/feature.go")
	gittest.Commit(t, p.Root, "A newer index")
	gittest.Git(t, p.Root, "switch", "-q", "main")
	remove(t, p.Root, aoci.CodeFile)

	versions, err := b.Versions(t.Context(), p)
	require.NoError(t, err)
	var labels []string
	for _, version := range versions {
		labels = append(labels, string(version.Source)+" "+version.Branch)
	}
	assert.Subset(t, labels, []string{"git main", "git 功能", "backup 功能"})
	assert.Equal(t, "main", b.proposed(p).Branch)
	assert.Equal(t, state.Aligned, b.restoreProposed(p).State)

	update("src/unsaved.go")
	remove(t, p.Root, aoci.CodeFile)
	assert.Equal(t, state.Aligned, b.restoreProposed(p).State, "work that Git does not have yet comes first")

	gittest.Git(t, p.Root, "reset", "-q", "--hard", "功能")
	remove(t, p.Root, "src/unsaved.go")
	remove(t, p.Root, aoci.CodeFile)
	assert.Equal(t, state.Aligned, b.restoreProposed(p).State, "but not once the branch has moved on")
}

func TestRestoreBringsBackWhatWasDiscardedWithTheIndex(t *testing.T) {
	for name, since := range map[string]string{"as it was": "", "with new text": "A later rule.\n"} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.Program)
			files := gittest.Sample()
			files[aoci.AgentsFile] = "My rule.\n"
			p := b.attach(gittest.New(t, "app", files)).Project
			aocitest.Fill(t, b.aoci, p.Root)
			b.checked(p)
			before := contents(t, p.Root)
			gittest.Git(t, p.Root, "reset", "-q", "--hard")
			gittest.Git(t, p.Root, "clean", "-q", "-f", "-d", "-x")
			appendTo(t, p.Root, aoci.AgentsFile, since)

			assert.Subset(t, b.proposed(p).Replaces, []string{aoci.AgentsFile, aoci.AttributesFile})
			status := b.restoreProposed(p)
			assert.Equal(t, before[aoci.AttributesFile], gittest.Read(t, p.Root, aoci.AttributesFile))
			assert.Regexp(t, `(?s)^My rule\.\n`+since+`.*aoci:begin`, gittest.Read(t, p.Root, aoci.AgentsFile))
			assert.Equal(t, since == "", status.State == state.Aligned, status.Drift)

			remove(t, p.Root, aoci.AttributesFile)
			remove(t, p.Root, aoci.CodeFile)
			assert.Equal(t, []string{aoci.CodeFile}, b.proposed(p).Replaces, "what was deleted by itself stays deleted")
		})
	}
}

func TestAnIndexCommittedWithoutItsFolderIsCompletedAndHidesNoDrift(t *testing.T) {
	b := newBench(t, aocitest.Program)
	files := gittest.Sample()
	files[".gitignore"] = ".aoci/\n"
	author := b.attach(gittest.New(t, "app", files)).Project
	aocitest.Fill(t, b.aoci, author.Root)
	gittest.Commit(t, author.Root, "Add the index")
	assert.True(t, b.checked(author).Uncommitted, "its author is asked to save the rest")
	appendTo(t, author.Root, "src/a.go", "// later\n")
	gittest.Commit(t, author.Root, "Change a file")

	clone := filepath.Join(filepath.Dir(author.Root), "克隆 one")
	gittest.Git(t, author.Root, "clone", "-q", author.Root, clone)
	attached := b.attach(clone)
	p := attached.Project
	assert.Equal(t, state.ActionAdoptIndex, attached.Status.Next)
	status, err := b.AdoptIndex(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, "~src/a.go", driftLine(status.Drift), status.Problem)
	assert.Empty(t, gittest.Git(t, clone, "status", "--porcelain"))
	_, err = b.AdoptIndex(t.Context(), p)
	assert.Equal(t, "index_not_bare", fault.Code(err), "a second time would hide nothing either")

	aocitest.Fill(t, b.aoci, author.Root)
	gittest.Commit(t, author.Root, "Update the index")
	b.checked(author)
	gittest.Git(t, clone, "pull", "-q", "--ff-only")
	assert.Equal(t, state.ActionAdoptIndex, b.checked(p).Next, "each pull of new entries")
	status, err = b.AdoptIndex(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)

	remove(t, author.Root, aoci.StateDir)
	assert.Equal(t, state.ActionRestoreIndex, b.checked(author).Next, "the true baseline is better")
	b.restoreProposed(author)
	_, err = b.SaveToGit(t.Context(), author, "")
	require.NoError(t, err)
	assert.Contains(t, gittest.Git(t, author.Root, "ls-tree", "-r", "--name-only", "HEAD"), aoci.BaselineFile, "though it is ignored")
	assert.False(t, b.checked(author).Uncommitted)
}

func TestNeitherAShallowCloneNorAnotherVolumesCommitHidesDrift(t *testing.T) {
	b := newBench(t, aocitest.Program)
	origin := aocitest.Indexed(t, b.aoci, "app")
	remove(t, origin, aoci.StateDir)
	gittest.Git(t, origin, "commit", "-q", "--all", "--amend", "--no-edit")
	appendTo(t, origin, "src/a.go", "// later\n")
	gittest.Commit(t, origin, "Change a file")
	appendTo(t, origin, aoci.MetaFile, "# A later remark\n")
	gittest.Commit(t, origin, "Change another volume")
	clone := origin + " shallow"
	gittest.Git(t, origin, "clone", "-q", "--no-local", "--depth=1", origin, clone)
	p := b.list(clone)

	_, err := b.AdoptIndex(t.Context(), p)
	assert.Equal(t, "index_history_cut_off", fault.Code(err))
	assert.NoFileExists(t, filepath.Join(clone, aoci.BaselineFile))

	gittest.Git(t, clone, "fetch", "-q", "--unshallow")
	status, err := b.AdoptIndex(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, "~src/a.go", driftLine(status.Drift), status.Problem)
	assert.Empty(t, gittest.Git(t, clone, "status", "--porcelain", "--untracked-files=no"), "the later remark stays")
}

func TestCompletingAnIndexKeepsTheEntriesOfAWiderScope(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "app", gittest.Sample())
	repo := b.aoci.In(root)
	require.NoError(t, repo.Init(t.Context(), "zh-CN"))
	require.NoError(t, repo.Include(t.Context(), aoci.Rule{ID: "tests", Kind: "file", Pattern: "src/a_test.go"}, "test"))
	require.NoError(t, repo.Scan(t.Context()))
	aocitest.Fill(t, b.aoci, root)
	require.Contains(t, gittest.Read(t, root, aoci.CodeFile), "a_test.go")
	remove(t, root, aoci.StateDir)
	gittest.Commit(t, root, "Add the index")

	status, err := b.AdoptIndex(t.Context(), b.list(root))
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State, status.Drift)
	assert.Contains(t, gittest.Read(t, root, aoci.ConfigFile), "zh-CN")
}

func TestLocateKnowsTheRepositoryOnAnyBranchAndCanBeTakenBack(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.attach(aocitest.Indexed(t, b.aoci, "app")).Project
	moved, twin := p.Root+" moved", p.Root+" twin"
	gittest.Git(t, p.Root, "clone", "-q", p.Root, twin)
	gittest.Git(t, p.Root, "switch", "-q", "-c", "old", "HEAD~")
	require.NoError(t, os.Rename(p.Root, moved))
	b.checked(p)

	stranger := aocitest.IndexedWith(t, b.aoci, "app", map[string]string{"other.go": "package other\n"})
	_, err := b.Locate(t.Context(), p, stranger)
	assert.Equal(t, "folder_other_repository", fault.Code(err))
	_, err = b.UndoLocate(t.Context(), p)
	assert.Equal(t, "never_moved", fault.Code(err))

	_, err = b.Locate(t.Context(), p, twin)
	require.NoError(t, err)
	status, err := b.UndoLocate(t.Context(), b.listed()[0])
	require.NoError(t, err)
	assert.Equal(t, p.Root, b.listed()[0].Root)
	assert.Equal(t, state.ActionLocateFolder, status.Next)
	assert.NotContains(t, gittest.Read(t, b.machine.DSHHome, "cordis.patch.yml"), twin)
	assert.Empty(t, b.gate.Backups(twin).List())

	status, err = b.Locate(t.Context(), b.listed()[0], moved)
	require.NoError(t, err)
	assert.Equal(t, state.NotOnBranch, status.State)
	assert.Len(t, b.gate.Backups(moved).List(), 1)
}
