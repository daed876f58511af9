package project_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/project/panel"
	"aocitray/backend/project/repair"
	"aocitray/backend/project/setup"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func (b *bench) newest(p store.Project, source repair.VersionSource) repair.RestorePoint {
	b.t.Helper()
	versions, err := b.Versions(b.t.Context(), p)
	require.NoError(b.t, err)
	i := slices.IndexFunc(versions, func(v repair.RestorePoint) bool { return v.Source == source })
	require.GreaterOrEqual(b.t, i, 0, "no version from %s", source)
	return versions[i]
}

func (b *bench) restored(p store.Project, source repair.VersionSource) state.Status {
	b.t.Helper()
	status, err := b.Restore(b.t.Context(), p, source, b.newest(p, source).ID)
	require.NoError(b.t, err)
	return status
}

func TestAnIndexLostToDiscardAllComesBackFromOurBackup(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "app", gittest.Sample())
	p := b.attach(root).Project
	aocitest.Fill(t, b.aoci, root)
	assert.True(t, b.checked(p).Uncommitted)
	index := gittest.Read(t, root, aoci.CodeFile)
	appendTo(t, root, "src/a.go", "// more\n")

	gittest.Git(t, root, "clean", "-q", "-f", "-d", "-x")
	assert.Equal(t, state.ActionRestoreIndex, b.checked(p).Next)
	assert.Equal(t, 5, b.newest(p, repair.FromBackup).Entries)
	status := b.restored(p, repair.FromBackup)
	assert.Equal(t, index, gittest.Read(t, root, aoci.CodeFile))
	assert.Contains(t, status.Drift.Changed, "src/a.go", "a restore hides no drift")
}

func TestADamagedIndexComesBackFromGitAndTheRestoreCanBeUndone(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	appendTo(t, p.Root, aoci.CodeFile, "<<<<<<< HEAD\n")
	damaged := gittest.Read(t, p.Root, aoci.CodeFile)
	assert.Equal(t, state.Broken, b.checked(p).State)
	assert.Empty(t, b.gate.Backups(p.Root).List(), "damage is never backed up as sound")

	assert.Equal(t, []string{aoci.CodeFile}, b.newest(p, repair.FromGit).Replaces)
	assert.Equal(t, state.Aligned, b.restored(p, repair.FromGit).State)
	b.restored(p, repair.FromReplaced)
	assert.Equal(t, damaged, gittest.Read(t, p.Root, aoci.CodeFile))

	_, err := b.Restore(t.Context(), p, repair.FromGit, "--output=x")
	assert.Equal(t, "version_unusable", fault.Code(err))
}

func TestARestoreNeverWritesThroughALink(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, outside := b.indexed(), t.TempDir()
	gittest.Write(t, outside, "precious", "mine")
	remove(t, p.Root, aoci.CodeFile)
	require.NoError(t, os.Symlink(filepath.Join(outside, "precious"), filepath.Join(p.Root, aoci.CodeFile)))
	_, err := b.Restore(t.Context(), p, repair.FromGit, b.newest(p, repair.FromGit).ID)
	assert.Equal(t, "index_linked", fault.Code(err))
	assert.Equal(t, "mine", gittest.Read(t, outside, "precious"))
}

func TestSavingToGitCommitsOnlyAocisFiles(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "app", gittest.Sample())
	p := b.attach(root).Project
	aocitest.Fill(t, b.aoci, root)
	appendTo(t, root, "src/a.go", "// staged\n")
	gittest.Git(t, root, "add", "src/a.go")
	committed := func() []string { return strings.Fields(gittest.Git(t, root, "show", "--name-only", "--format=")) }

	gittest.Write(t, root, ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	require.NoError(t, os.Chmod(filepath.Join(root, ".git/hooks/pre-commit"), 0o755))
	before := gittest.Git(t, root, "status", "--porcelain")
	assert.Equal(t, "git_hook_refused", fault.Code(b.save(p)))
	assert.Equal(t, before, gittest.Git(t, root, "status", "--porcelain"), "a refused commit stages nothing")
	remove(t, root, ".git/hooks/pre-commit")

	require.NoError(t, b.save(p))
	assert.ElementsMatch(t, []string{
		aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.ConfigFile, aoci.BaselineFile, aoci.IgnoreFile, aoci.AgentsFile, setup.AttributesFile,
	}, committed())
	assert.Equal(t, "M  src/a.go", gittest.Git(t, root, "status", "--porcelain"))
	assert.False(t, b.checked(p).Uncommitted)

	appendTo(t, root, aoci.AgentsFile, "My own rule.\n")
	aocitest.Fill(t, b.aoci, root)
	require.NoError(t, b.save(p))
	assert.ElementsMatch(t, []string{aoci.CodeFile, aoci.BaselineFile}, committed())
}

func TestACommitMadeElsewhereIsNoticed(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	appendTo(t, p.Root, "src/a.go", "// more\n")
	aocitest.Fill(t, b.aoci, p.Root)
	b.checked(p)
	uncommitted := func() bool {
		require.NoError(t, b.NoticeCommit(t.Context(), p))
		states, _ := b.store.States.Read()
		return states.Of(p.Slug).Uncommitted
	}
	assert.True(t, uncommitted())
	gittest.Commit(t, p.Root, "By hand")
	assert.False(t, uncommitted())
	gittest.Git(t, p.Root, "reset", "-q", "--soft", "HEAD~")
	assert.True(t, uncommitted())
}

func TestOnlyTheTestChangesThatWereShownAreAcknowledged(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	appendTo(t, p.Root, "src/a_test.go", "// more\n")
	shown := b.checked(p)
	gittest.Write(t, p.Root, "src/b_test.go", "package src\n")
	_, err := b.AcknowledgeTests(t.Context(), p, shown.RunID)
	assert.Equal(t, "review_outdated", fault.Code(err))

	changes, err := b.Changes(p)
	require.NoError(t, err)
	assert.Len(t, changes.Tests, 2)
	status, err := b.AcknowledgeTests(t.Context(), p, changes.RunID)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)
}

func TestEntriesOfDeletedFilesAreRemovedButNotThoseOfRenamedOnes(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	remove(t, p.Root, "README.md")
	gittest.Git(t, p.Root, "mv", "src/b.go", "src/c.go")
	appendTo(t, p.Root, "src/c.go", "//\n")
	entries := b.checked(p).Entries
	orphans, err := b.Orphans(p)
	require.NoError(t, err)
	assert.Equal(t, []repair.Orphan{{Path: "README.md"}, {Path: "src/b.go", RenamedTo: "src/c.go"}}, orphans)

	_, err = b.RemoveOrphans(t.Context(), p, []string{"README.md", "src/b.go"})
	assert.Equal(t, "review_outdated", fault.Code(err))
	gittest.Write(t, p.Root, ".git/MERGE_HEAD", gittest.Git(t, p.Root, "rev-parse", "HEAD"))
	_, err = b.RemoveOrphans(t.Context(), p, []string{"README.md"})
	assert.Equal(t, "git_merging", fault.Code(err))
	remove(t, p.Root, ".git/MERGE_HEAD")

	status, err := b.RemoveOrphans(t.Context(), p, []string{"README.md"})
	require.NoError(t, err)
	assert.Equal(t, []string{"src/b.go"}, status.Drift.Removed)
	assert.Equal(t, entries, b.newest(p, repair.FromBackup).Entries, "the entry can still be had back")
}

func TestAMovedFolderKeepsItsBackupsAndItsRow(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.attach(aocitest.Indexed(t, b.aoci, "app")).Project
	moved := p.Root + " 搬家"
	require.NoError(t, os.Rename(p.Root, moved))
	assert.Equal(t, state.ActionLocateFolder, b.checked(p).Next)
	_, err := b.Locate(t.Context(), p, gittest.New(t, "unrelated", nil))
	assert.Equal(t, "folder_other_repository", fault.Code(err))

	status, err := b.Locate(t.Context(), p, moved)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)
	assert.Len(t, b.gate.Backups(moved).List(), 1)
	assert.Contains(t, gittest.Read(t, b.machine.DSHHome, "cordis.patch.yml"), "搬家")
}

func TestThePanelOpensAndOnlyOursIsStopped(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	panels := panel.New(b.gate)
	var link string
	answers := func() bool {
		response, err := http.Get(link)
		return err == nil && response.Body.Close() == nil
	}
	require.NoError(t, panels.Open(t.Context(), p, func(opened string) error { link = opened; return nil }))
	assert.True(t, answers())

	another := panel.New(b.gate)
	err := another.Open(t.Context(), p, func(opened string) error { return fmt.Errorf("cannot open %s", opened) })
	assert.NotContains(t, err.Error(), "access_token")
	require.NoError(t, another.StopAll(t.Context()))
	assert.FileExists(t, filepath.Join(p.Root, ".aoci/panel.json"))

	require.NoError(t, panels.StopAll(t.Context()))
	assert.Eventually(t, func() bool { return !answers() }, time.Minute, 20*time.Millisecond)
	assert.False(t, panel.Offered(aoci.Program{Version: "0.1.0-rc5"}))
}

func TestSavingToGitTakesDeletionsLeavesIgnoredNotesAndNeedsABranch(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	gittest.Git(t, p.Root, "rm", "-q", "--cached", aoci.AgentsFile)
	gittest.Write(t, p.Root, ".git/info/exclude", aoci.AgentsFile+"\n")
	gittest.Commit(t, p.Root, "Keep my notes to myself")
	remove(t, p.Root, aoci.IgnoreFile)

	gittest.Git(t, p.Root, "switch", "-q", "--detach")
	assert.Equal(t, "git_detached", fault.Code(b.save(p)))
	gittest.Git(t, p.Root, "switch", "-q", "main")
	require.NoError(t, b.save(p))
	assert.Equal(t, "D\t"+aoci.IgnoreFile, gittest.Git(t, p.Root, "show", "--name-status", "--format="))
}

func TestManyDeletedFilesAreTidiedByOneAoci(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, log := b.indexed(), aocitest.LogCalls(t)
	deleted := []string{"README.md", "src/a.go", "src/b.go"}
	for _, file := range deleted {
		remove(t, p.Root, file)
	}
	status, err := b.RemoveOrphans(t.Context(), p, deleted)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)
	assert.Len(t, log.Calls("mcp"), 1)
}

func TestAJobKeepsRepairsAndDetachingAway(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	release, err := b.gate.Reserve(t.Context(), p.Root)
	require.NoError(t, err)
	defer release()
	_, err = b.RemoveOrphans(t.Context(), p, nil)
	assert.Equal(t, "project_busy", fault.Code(err))
	_, err = b.Detach(t.Context(), p, false)
	assert.Equal(t, "project_busy", fault.Code(err))
}

func TestAWriteThatCannotBeFinishedIsNamedAtOnceAndARestoreClearsIt(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	session, err := b.gate.Open(t.Context(), p.Root)
	require.NoError(t, err)
	defer session.Close()
	aocitest.SetFaults(t, p.Root, aocitest.Faults{Crash: []string{aoci.UpdateTool}})
	_, err = session.Call(t.Context(), aoci.UpdateTool, nil)
	require.Error(t, err)
	aocitest.BeginWrite(t, p.Root)

	status := b.checked(p)
	assert.Equal(t, "write_interrupted", status.Problem.Code)
	assert.Equal(t, state.ActionRestoreIndex, status.Next)
	assert.Equal(t, state.Aligned, b.restored(p, repair.FromBackup).State)
}
