package project_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/progress"
	"aocitray/backend/project/attach"
	"aocitray/backend/project/setup"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func sampleWithDocs() map[string]string {
	files := gittest.Sample()
	files["docs/旧 guide/a.md"], files["docs/旧 guide/b.md"] = "a\n", "b\n"
	files["AGENTS.md"] = "Our rules.\r\nNo final line end"
	return files
}

func TestTeamNotesAreSavedBeforeTheFirstEntry(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := gittest.New(t, "app", gittest.Sample())
	b.attach(root)
	p := b.listed()[0]
	assert.False(t, b.checked(p).Uncommitted)

	const note = store.TeamNotesFolder + "/one.json"
	gittest.Write(t, root, note, "{}")
	require.NoError(t, b.save(p))
	assert.Contains(t, lastCommitted(t, root), note)
	assert.False(t, b.stored(p).Uncommitted)
}

func TestAttachingANewRepository(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "我的 项目", sampleWithDocs())
	before := contents(t, root)

	plan, err := b.Preview(t.Context(), attach.Request{Path: filepath.Join(root, "src"), Entry: store.EntryDirect, Choices: scope.Choices{Exclude: []string{"docs/旧 guide/"}}})
	require.NoError(t, err)
	assert.Equal(t, root, plan.Project.Root, "a subfolder means its repository")
	assert.Equal(t, 5, plan.Files, "the four, and .gitattributes")
	assert.Contains(t, plan.Folders, scope.Folder{Path: "docs/旧 guide", Files: 2, Lines: 2})
	assert.Equal(t, []string{aoci.AgentsFile}, plan.Appends)
	assert.Contains(t, plan.Rows[0].Diff, "mcp-aoci-"+plan.Project.Slug)
	assert.Equal(t, before, contents(t, root))
	assert.Empty(t, contents(t, b.machine.DSHHome))

	attached := b.attach(root, "docs/旧 guide")
	assert.Equal(t, 9, attached.Tools)
	assert.Equal(t, state.NeedsIndex, attached.Status.State)
	assert.False(t, attached.Status.Alarm)
	assert.Equal(t, plan.Files, attached.Status.Files)
	assert.Equal(t, setup.Attributes, gittest.Read(t, root, setup.AttributesFile))
	for _, name := range plan.Creates {
		assert.FileExists(t, filepath.Join(root, name))
	}

	t.Log("attaching twice changes nothing")
	repository, home, projects := contents(t, root), contents(t, b.machine.DSHHome), b.listed()
	b.attach(root)
	assert.Equal(t, repository, contents(t, root))
	assert.Equal(t, home, contents(t, b.machine.DSHHome))
	assert.Equal(t, projects, b.listed())
	_, err = b.Attach(t.Context(), attach.Request{Path: root, Locale: "zh-CN"})
	assert.Equal(t, "locale_fixed", fault.Code(err))

	t.Log("test edits, left-out folders and other plugins' files are no drift")
	aocitest.Fill(t, b.aoci, root)
	for _, name := range []string{"src/a_test.go", "docs/旧 guide/c.md", ".dsh-milieu/changes.jsonl", "review/STATE.md", ".aen/notes.txt"} {
		gittest.Write(t, root, name, "changed\n")
	}
	assert.Equal(t, state.Aligned, b.checked(attached.Project).State)

	_, err = b.Detach(t.Context(), attached.Project, true)
	assert.Equal(t, "setup_not_undoable", fault.Code(err))
	repository = contents(t, root)
	_, err = b.Detach(t.Context(), attached.Project, false)
	require.NoError(t, err)
	assert.Equal(t, repository, contents(t, root))
	assert.Empty(t, contents(t, b.machine.DSHHome))
	assert.Empty(t, b.listed())
}

func TestUndoingTheSetUpRestoresEveryByte(t *testing.T) {
	for name, files := range map[string]map[string]string{"with AGENTS.md": sampleWithDocs(), "without": gittest.Sample()} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.Program)
			root := gittest.New(t, "app", files)
			before := contents(t, root)
			_, err := b.Detach(t.Context(), b.attach(root).Project, true)
			require.NoError(t, err)
			assert.Equal(t, before, contents(t, root))
		})
	}
}

func TestUndoingTheSetUpKeepsWhatWasWrittenSince(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := gittest.New(t, "app", gittest.Sample())
	p := b.attach(root).Project
	appendTo(t, root, aoci.AgentsFile, "My own rule.\n")
	appendTo(t, root, setup.AttributesFile, "*.png binary\n")
	_, err := b.Detach(t.Context(), p, true)
	require.NoError(t, err)
	assert.Equal(t, "My own rule.\n", gittest.Read(t, root, aoci.AgentsFile))
	assert.Contains(t, gittest.Read(t, root, setup.AttributesFile), "*.png binary")
}

func TestAnIndexedCloneIsAttachedUnchangedAndItsDriftIsNotHidden(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := aocitest.Indexed(t, b.aoci, "clone")
	appendTo(t, root, "src/a.go", "// more\n")
	before := contents(t, root)
	assert.Equal(t, state.Drifted, b.attach(root).Status.State)
	assert.Equal(t, before, contents(t, root))

	remove(t, root, aoci.BaselineFile)
	b.attach(root)
	assert.NoFileExists(t, filepath.Join(root, aoci.BaselineFile), "a new scan would call the drift aligned")
	gittest.Git(t, root, "rm", "-q", "-r", "-f", aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.StateDir)
	b.attach(root)
	assert.NoFileExists(t, filepath.Join(root, aoci.RootFile), "an older branch is never set up anew")
}

func TestAnInterruptedAttachIsNamedAndFinishesWithItsChoices(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "app", sampleWithDocs())
	require.NoError(t, setup.New(b.store, b.gate).Begin(t.Context(), root, "zh-CN", scope.Choices{Exclude: []string{"docs"}}))
	p := b.list(root)
	assert.Equal(t, state.ActionFinishSetup, b.checked(p).Next, "before init")
	require.NoError(t, b.aoci.In(root).Init(t.Context(), "zh-CN"))
	assert.Equal(t, state.ActionFinishSetup, b.checked(p).Next, "before the scan")

	status := b.attach(root).Status
	assert.Equal(t, state.ActionBuildIndex, status.Next)
	assert.Equal(t, 5, status.Files)
	assert.Contains(t, gittest.Read(t, root, aoci.ConfigFile), "zh-CN")
}

func TestARefusedSetUpLeavesNothing(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := gittest.New(t, "app", sampleWithDocs())
	before := contents(t, root)
	aocitest.SetFaults(t, root, aocitest.Faults{Crash: []string{"scan"}})
	_, err := b.Attach(t.Context(), attach.Request{Path: root})
	assert.Equal(t, "aoci_refused", fault.Code(err))
	assert.Equal(t, before, contents(t, root))
	assert.Empty(t, b.listed())
}

func TestAMisspelledProfileIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := gittest.New(t, "app", gittest.Sample())
	before := contents(t, root)
	_, err := b.Attach(t.Context(), attach.Request{Path: root, Profiles: []string{"web", "wbe"}})
	assert.Equal(t, "dsh_profile_unknown", fault.Code(err))
	assert.Equal(t, before, contents(t, root))
	assert.Empty(t, b.listed())
}

func TestEachObstacleHasItsOwnMessage(t *testing.T) {
	b := newBench(t, aocitest.Program)
	repository := func(name, content string) string {
		return gittest.New(t, "app", map[string]string{name: content, "a.go": "package a\n"})
	}
	legacy := repository("b.go", "package a\n")
	require.NoError(t, b.aoci.In(legacy).SetConfig(t.Context(), "overview_delivery.chunk_tokens", "5000"))
	require.NoError(t, b.aoci.In(legacy).Init(t.Context(), "en-US"))
	for code, request := range map[string]attach.Request{
		"folder_missing":     {Path: filepath.Join(t.TempDir(), "gone")},
		"git_not_repository": {Path: t.TempDir()},
		"index_ignored":      {Path: repository(".gitignore", "aoci*.txt\n")},
		"index_legacy":       {Path: legacy},
		"setup_leftover": {Path: func() string {
			root := repository("b.go", "")
			gittest.Write(t, root, aoci.ConfigFile, "{}")
			return root
		}()},
		"exclude_invalid": {Path: repository("b.go", ""), Choices: scope.Choices{Exclude: []string{"../outside"}}},
		"value_invalid":   {Path: repository("b.go", ""), Locale: "fr"},
	} {
		_, err := b.Attach(t.Context(), request)
		assert.Equal(t, code, fault.Code(err))
	}
	assert.Empty(t, b.listed())
}

func TestAProjectWhoseRowCannotBeRemovedStaysToBeDetachedAgain(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, patch := b.attach(aocitest.Indexed(t, b.aoci, "app")).Project, filepath.Join(b.machine.DSHHome, "cordis.patch.yml")
	gittest.Write(t, b.machine.DSHHome, "cordis.patch.yml", "- {id: mine, disabled: true}\n"+gittest.Read(t, b.machine.DSHHome, "cordis.patch.yml"))
	require.NoError(t, os.Chmod(patch, 0o444))
	_, err := b.Detach(t.Context(), p, false)
	assert.Equal(t, "file_read_only", fault.Code(err))
	require.Len(t, b.listed(), 1)

	require.NoError(t, os.Chmod(patch, 0o644))
	_, err = b.Detach(t.Context(), p, false)
	require.NoError(t, err)
	assert.NotContains(t, gittest.Read(t, b.machine.DSHHome, "cordis.patch.yml"), "aoci")
}

func TestAPlainFolderCanStartTracking(t *testing.T) {
	b := newBench(t, aocitest.Program)
	folder := t.TempDir()
	gittest.Write(t, folder, "main.go", "package main\n")
	require.NoError(t, attach.StartTracking(t.Context(), folder))
	assert.Equal(t, state.NeedsIndex, b.attach(folder).Status.State)
}

func TestALinkToAProjectIsThatProject(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := aocitest.Indexed(t, b.aoci, "app")
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(root, link))
	assert.Equal(t, b.attach(root).Project.Slug, b.attach(link).Project.Slug)
}

func TestTrustCoversOneFolderAndCanBeWithdrawn(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	theirs, other := gittest.New(t, "theirs", gittest.Sample()), gittest.New(t, "other", nil)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	refusal := func(root string) string {
		_, err := b.Preview(t.Context(), attach.Request{Path: root})
		return fault.Code(err)
	}
	assert.Equal(t, "git_ownership", refusal(theirs))
	assert.Equal(t, "git_ownership", fault.Code(attach.StartTracking(t.Context(), theirs)), "it is no plain folder")

	require.NoError(t, b.Trust(t.Context(), filepath.Join(theirs, "src")))
	assert.Empty(t, refusal(theirs))
	assert.Equal(t, "git_ownership", refusal(other))
	require.NoError(t, b.WithdrawTrust(t.Context()))
	assert.Equal(t, "git_ownership", refusal(theirs))
}

func TestTheHomeFolderAndOurDataAreNeverIndexed(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	refusal := func(path string) string {
		_, err := b.Preview(t.Context(), attach.Request{Path: path})
		return fault.Code(err)
	}
	assert.Equal(t, "folder_too_wide", fault.Code(attach.StartTracking(t.Context(), b.machine.Home)))
	gittest.Git(t, b.machine.Home, "init", "-q")
	gittest.Write(t, b.machine.Home, "code/plain/main.go", "package main\n")
	gittest.Write(t, b.machine.Home, ".gitignore", "/data/\n")
	assert.Equal(t, "folder_too_wide", refusal(filepath.Join(b.machine.Home, "code", "plain")))

	root := gittest.New(t, "app", gittest.Sample())
	b.useDataFolder(filepath.Join(root, "data"))
	assert.Equal(t, "folder_too_wide", refusal(root))
	gittest.Write(t, root, ".gitignore", "/data/\n")
	assert.Empty(t, refusal(root))
}

func TestASetUpNeverWritesThroughALinkOutOfTheRepository(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	outside := t.TempDir()
	gittest.Write(t, outside, "precious", "mine")
	for name, target := range map[string]string{aoci.AgentsFile: "precious", aoci.MetaFile: "new", aoci.StateDir: "."} {
		root := gittest.New(t, "app", gittest.Sample())
		require.NoError(t, os.Symlink(filepath.Join(outside, target), filepath.Join(root, name)))
		_, err := b.Attach(t.Context(), attach.Request{Path: root})
		assert.Equal(t, "index_linked", fault.Code(err), name)
	}
	assert.Equal(t, map[string]string{"precious": "mine"}, contents(t, outside))

	root := gittest.New(t, "app", gittest.Sample())
	require.NoError(t, os.Symlink("README.md", filepath.Join(root, aoci.AgentsFile)))
	assert.NoError(t, setup.RefuseUnfit(root))
}

func TestASetUpDiscardedBeforeAnyEntryIsMadeAgain(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "app", sampleWithDocs())
	first := b.attach(root, "docs")
	gittest.Git(t, root, "checkout", "-q", ".")
	gittest.Git(t, root, "clean", "-q", "-f", "-d")
	assert.Equal(t, state.ActionFinishSetup, b.checked(first.Project).Next)
	again := b.attach(root).Status
	assert.Equal(t, state.ActionBuildIndex, again.Next)
	assert.Equal(t, first.Status.Files, again.Files, "the folders stay left out")
}

func TestAddingAPausedProjectLooksAtItAgainAndACancelLeavesItPaused(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.attach(aocitest.Indexed(t, b.aoci, "app")).Project
	_, err := b.Configure(t.Context(), p, attach.Preferences{Paused: new(true)})
	require.NoError(t, err)
	appendTo(t, p.Root, "README.md", "Edited while nobody looked.\n")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = progress.Listen(ctx, func(update progress.Update) {
		if update.Step.Key == "step.checking" {
			cancel()
		}
	})
	_, err = b.Attach(ctx, attach.Request{Path: p.Root})
	assert.Equal(t, fault.Cancelled, fault.Code(err))
	assert.True(t, b.listed()[0].Paused)
	assert.Empty(t, contents(t, b.machine.DSHHome))

	assert.Equal(t, state.Drifted, b.attach(p.Root).Status.State)
}
