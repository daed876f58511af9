package project_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/progress"
	"aocitray/backend/project/repair"
	"aocitray/backend/project/setup"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func (b *bench) save(p store.Project) error {
	_, err := b.SaveToGit(b.t.Context(), p, "")
	return err
}

const ownWork = " M README.md\nMM src/a.go\n?? notes.txt"

// unsaved lists a project whose index is to be saved, among work of the person's in every stage.
func (b *bench) unsaved() store.Project {
	p := b.indexed()
	appendTo(b.t, p.Root, "src/a.go", "// staged\n")
	gittest.Git(b.t, p.Root, "add", "src/a.go")
	appendTo(b.t, p.Root, "src/a.go", "// not staged\n")
	appendTo(b.t, p.Root, "README.md", "Not staged.\n")
	gittest.Write(b.t, p.Root, "notes.txt", "Not tracked.\n")
	aocitest.Fill(b.t, b.aoci, p.Root)
	return p
}

func script(t *testing.T, root, name, body string) {
	gittest.Write(t, root, name, "#!/bin/sh\n"+body+"\n")
	require.NoError(t, os.Chmod(filepath.Join(root, name), 0o755))
}

func lastCommitted(t *testing.T, root string) []string {
	return strings.Fields(gittest.Git(t, root, "show", "--name-only", "--format="))
}

func gitStatus(t *testing.T, root string) string {
	return gittest.Git(t, root, "status", "--porcelain")
}

func TestNoHookBringsThePersonsWorkIntoOurCommit(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.unsaved()
	before := gittest.Git(t, p.Root, "rev-parse", "HEAD")
	script(t, p.Root, ".git/hooks/pre-commit", `git diff --cached --name-only -- '*.txt'; git add -u`)
	script(t, p.Root, ".git/hooks/prepare-commit-msg", "git add -A")
	script(t, p.Root, ".git/hooks/commit-msg", `printf '\nBy: %s\n' "$GIT_AUTHOR_NAME" >> "$1"`)
	script(t, p.Root, ".git/hooks/post-commit", "git add -A; git -c core.hooksPath=none commit --quiet --amend --no-edit")

	plan, err := b.PlanSave(t.Context(), p)
	require.NoError(t, err)
	saved, err := b.SaveToGit(t.Context(), p, " chore: 更新 $(index)\r\n")
	require.NoError(t, err)
	// Unlike "git status", this goes by what Git has noted of each file, as many of its commands do.
	assert.Empty(t, gittest.Git(t, p.Root, "diff-files", "--name-only", "--", aoci.CodeFile, aoci.BaselineFile))
	assert.Equal(t, repair.Saved{Commit: gittest.Git(t, p.Root, "rev-parse", "HEAD"), Said: aoci.CodeFile}, saved)
	assert.Equal(t, before, gittest.Git(t, p.Root, "rev-parse", "HEAD^"))
	assert.Equal(t, []string{aoci.BaselineFile, aoci.CodeFile}, lastCommitted(t, p.Root))
	assert.Equal(t, plan.Files, lastCommitted(t, p.Root))
	assert.Equal(t, ownWork, gitStatus(t, p.Root))
	assert.Equal(t, "chore: 更新 $(index)\n\nBy: Test", gittest.Git(t, p.Root, "show", "--no-patch", "--format=%B"))

	plan, err = b.PlanSave(t.Context(), b.listed()[0])
	require.NoError(t, err)
	assert.Equal(t, repair.SavePlan{Message: "chore: 更新 $(index)"}, plan)
	again, err := b.SaveToGit(t.Context(), p, "")
	require.NoError(t, err)
	assert.Zero(t, again)
}

func TestASharedFileEditedWhileAHookWaitsStaysOutOfOurCommit(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.unsaved()
	// The hook's first line stands for the person.
	script(t, p.Root, ".git/hooks/pre-commit", "echo 'My rule.' >> AGENTS.md; echo '*.png binary' >> .gitattributes\ngit add -u")
	require.NoError(t, b.save(p))
	assert.Equal(t, []string{aoci.BaselineFile, aoci.CodeFile}, lastCommitted(t, p.Root))
	assert.Equal(t, " M .gitattributes\n M AGENTS.md\n"+ownWork, gitStatus(t, p.Root))
}

func TestAFormattingHookLeavesNothingHalfStaged(t *testing.T) {
	for name, staging := range map[string]string{"that stages": "git add AGENTS.md .aoci/config.json", "that does not": ""} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.StandIn)
			p := b.unsaved()
			script(t, p.Root, ".git/hooks/pre-commit", "echo >> AGENTS.md; echo >> .aoci/config.json; "+staging)
			require.NoError(t, b.save(p))
			assert.ElementsMatch(t, []string{aoci.BaselineFile, aoci.CodeFile, aoci.ConfigFile, aoci.AgentsFile}, lastCommitted(t, p.Root))
			assert.Equal(t, ownWork, gitStatus(t, p.Root))
		})
	}
}

func TestARefusedSaveGivesTheWordsAndChangesNothing(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.unsaved()
	head, status := gittest.Git(t, p.Root, "rev-parse", "HEAD"), gitStatus(t, p.Root)
	refuses := func(code, words string) {
		t.Helper()
		problem := fault.From(b.save(p))
		require.NotNil(t, problem)
		assert.Equal(t, code, problem.Code)
		assert.Contains(t, problem.Detail, words)
		assert.Equal(t, []string{head, status}, []string{gittest.Git(t, p.Root, "rev-parse", "HEAD"), gitStatus(t, p.Root)})
	}
	script(t, p.Root, ".git/hooks/commit-msg", `printf '\033[31m需要\033[0m a ticket\n'; exit 1`)
	refuses("git_hook_refused", "需要 a ticket")
	remove(t, p.Root, ".git/hooks/commit-msg")

	script(t, p.Root, ".git/signer", "echo 'No card' >&2; exit 2")
	gittest.Git(t, p.Root, "config", "commit.gpgSign", "true")
	gittest.Git(t, p.Root, "config", "gpg.format", "ssh")
	gittest.Git(t, p.Root, "config", "user.signingKey", "card")
	gittest.Git(t, p.Root, "config", "gpg.ssh.program", filepath.ToSlash(filepath.Join(p.Root, ".git/signer")))
	refuses("git_signing_failed", "No card")
	gittest.Git(t, p.Root, "config", "commit.gpgSign", "false")

	script(t, p.Root, ".git/hooks/pre-commit", "echo 'not an entry' >> aoci.code.txt; git add -u")
	refuses("git_hook_damaged", "")
}

func TestAHookThatDamagesTheIndexAndRefusesIsNamedAsTheCause(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.unsaved()
	script(t, p.Root, ".git/hooks/pre-commit", "echo >> aoci.code.txt; echo 'Fixing aoci.code.txt'; exit 1")
	problem := fault.From(b.save(p))
	require.NotNil(t, problem)
	assert.Equal(t, []string{"git_hook_damaged", "Fixing aoci.code.txt"}, []string{problem.Code, problem.Detail})
	status, err := b.store.Status(p.Slug)
	require.NoError(t, err)
	assert.Equal(t, state.ActionRestoreIndex, status.Next)
}

func TestOurAttributesAreSavedWhateverTheirLineEnds(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := gittest.New(t, "app", gittest.Sample())
	p := b.attach(root).Project
	gittest.Write(t, root, setup.AttributesFile, strings.ReplaceAll(setup.Attributes, "\n", "\r\n"))
	aocitest.Fill(t, b.aoci, root)
	require.NoError(t, b.save(p))
	assert.Contains(t, lastCommitted(t, root), setup.AttributesFile)
}

func TestAWaitingHookHoldsNoLockAndCanBeCancelled(t *testing.T) {
	// Hook managers set the person's work aside in these ways.
	for _, setAside := range []string{"git checkout -- .", "git stash --quiet --keep-index --include-untracked", "git stash --quiet"} {
		t.Run(setAside, func(t *testing.T) { cancelWaitingHook(t, setAside) })
	}
}

func cancelWaitingHook(t *testing.T, setAside string) {
	b := newBench(t, aocitest.StandIn)
	p := b.unsaved()
	gittest.Git(t, p.Root, "mv", "README.md", "说明.md")
	gittest.Write(t, p.Root, store.TeamNotesFolder+"/new.md", "To be saved for the first time.\n")
	status, files := gitStatus(t, p.Root), contents(t, p.Root)
	script(t, p.Root, ".git/hooks/pre-commit", setAside+"; echo 'Touch your key'; sleep 120")

	waiting := make(chan struct{}, 1)
	ctx, cancel := context.WithCancel(progress.Listen(t.Context(), func(update progress.Update) {
		if update.Step.Args["words"] == "Touch your key" {
			waiting <- struct{}{}
		}
	}))
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := b.SaveToGit(ctx, p, "")
		ended <- err
	}()
	select {
	case <-waiting:
	case err := <-ended:
		require.FailNow(t, "the hook did not wait", "%v", err)
	}
	assert.False(t, b.Occupied(p))
	require.NoError(t, b.gate.Hold(t.Context(), p.Root, func() error { return nil }))
	assert.NoFileExists(t, filepath.Join(p.Root, ".git/index.lock"))

	cancel()
	assert.Equal(t, fault.Cancelled, fault.Code(<-ended))
	assert.Equal(t, status, gitStatus(t, p.Root))
	assert.Equal(t, files, contents(t, p.Root))
}

func TestASaveGivesWayToACommitMadeMeanwhile(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.unsaved()
	script(t, p.Root, ".git/hooks/pre-commit", "unset GIT_INDEX_FILE; git commit --quiet --no-verify --message Mine")
	assert.Equal(t, "git_moved_on", fault.Code(b.save(p)))
	assert.Equal(t, []string{"src/a.go"}, lastCommitted(t, p.Root))
}

func TestTheIndexCanBeARepositorysFirstCommit(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	gittest.Git(t, p.Root, "update-ref", "-d", "HEAD")
	remove(t, p.Root, ".git/index")
	require.NoError(t, b.save(p))
	assert.Contains(t, lastCommitted(t, p.Root), aoci.CodeFile)
	assert.NotContains(t, lastCommitted(t, p.Root), "README.md")
}

func TestTheTeamsNotesAreSavedEvenIfIgnored(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	const note = store.TeamNotesFolder + "/one.md"
	gittest.Write(t, p.Root, ".git/info/exclude", ".aoci/\n")
	gittest.Write(t, p.Root, note, "A note.\n")
	require.NoError(t, b.save(p))
	assert.Equal(t, "A\t"+note, gittest.Git(t, p.Root, "show", "--name-status", "--format="))
	remove(t, p.Root, store.TeamNotesFolder)
	require.NoError(t, b.save(p))
	assert.Equal(t, "D\t"+note, gittest.Git(t, p.Root, "show", "--name-status", "--format="))
	assert.Empty(t, gitStatus(t, p.Root))
}
