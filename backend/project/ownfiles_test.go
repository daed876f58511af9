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
	"aocitray/backend/store"
)

func TestAnAgentsFileInAnotherEncodingStopsTheSetUp(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	for name, text := range map[string]string{"UTF-16": "\xff\xfeh\x00i\x00", "UTF-16 with no mark": "h\x00i\x00", "GBK": "\xb9\xe6\xd4\xf2\r\n"} {
		root := gittest.New(t, "app", map[string]string{aoci.AgentsFile: text, "a.go": "package a\n"})
		before := contents(t, root)
		_, previewing := b.Preview(t.Context(), attach.Request{Path: root})
		_, attaching := b.Attach(t.Context(), attach.Request{Path: root})
		assert.Equal(t, []string{"agents_encoding", "agents_encoding"}, []string{fault.Code(previewing), fault.Code(attaching)}, name)
		assert.Equal(t, before, contents(t, root), name)
	}
}

func TestALinkedAgentsFileAndItsTargetStayAsTheyAre(t *testing.T) {
	links := map[string]func(t *testing.T, root string){
		"a link": func(t *testing.T, root string) {
			require.NoError(t, os.Symlink("CLAUDE.md", filepath.Join(root, aoci.AgentsFile)))
		},
		"a link that Git checked out as a file": func(t *testing.T, root string) {
			gittest.Git(t, root, "config", "core.symlinks", "false")
			gittest.Write(t, root, aoci.AgentsFile, "CLAUDE.md")
			blob := gittest.Git(t, root, "hash-object", "-w", aoci.AgentsFile)[:40]
			gittest.Git(t, root, "update-index", "--add", "--cacheinfo", "120000,"+blob+","+aoci.AgentsFile)
		},
	}
	for name, link := range links {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.Program)
			root := gittest.New(t, "app", map[string]string{"CLAUDE.md": "Our rules.\n", "a.go": "package a\n"})
			link(t, root)
			before := contents(t, root)
			plan, err := b.Preview(t.Context(), attach.Request{Path: root})
			require.NoError(t, err)
			assert.True(t, plan.KeepsAgents)
			assert.Empty(t, plan.Appends)

			attached := b.attach(root)
			assert.Equal(t, plan.Files, attached.Status.Files)
			assert.Subset(t, contents(t, root), before)
			assert.NotContains(t, gittest.Git(t, root, "status", "--porcelain"), "backup")
			_, err = b.Detach(t.Context(), attached.Project, true)
			require.NoError(t, err)
			assert.Equal(t, before, contents(t, root))
			isLink, err := setup.AgentsIsLink(t.Context(), root)
			require.NoError(t, err)
			assert.True(t, isLink)
		})
	}
}

func TestALinkThatACrashLeftAsideComesBack(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	root := gittest.New(t, "app", gittest.Sample())
	agents := filepath.Join(root, aoci.AgentsFile)
	require.NoError(t, os.Symlink("README.md", agents))
	require.NoError(t, setup.New(b.store, b.gate).Begin(t.Context(), root, "en-US", scope.Choices{}))
	require.NoError(t, os.Rename(agents, agents+".backup.link"))
	b.attach(root)
	target, err := os.Readlink(agents)
	require.NoError(t, err)
	assert.Equal(t, "README.md", target)
}

func TestUndoingTheSetUpRemovesOnlyWhatItMade(t *testing.T) {
	b := newBench(t, aocitest.Program)
	root := gittest.New(t, "app", sampleWithDocs())
	gittest.Write(t, root, ".aoci/drafts/mine.md", "From before\n")
	want := contents(t, root)
	p := b.attach(root).Project
	for _, name := range []string{
		".aoci/my-notes.md", ".aoci/plans/next.md", ".aoci/config.local.json", "AGENTS.md.backup.mine", "AGENTS.md.backup.20200101_000000",
	} {
		gittest.Write(t, root, name, "{}\n")
		want[name] = "{}\n"
	}
	_, err := b.Detach(t.Context(), p, true)
	require.NoError(t, err)
	assert.Equal(t, want, contents(t, root))
}

func TestAnAttachThatIsCancelledAtAnyStepLeavesNothing(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	fresh, indexed := gittest.New(t, "app", sampleWithDocs()), aocitest.Indexed(t, b.aoci, "clone")
	for _, c := range []struct{ root, step string }{
		{fresh, "step.setting_up"}, {fresh, "step.scanning"}, {fresh, "step.connecting"}, {fresh, "step.checking"},
		{indexed, "step.checking"},
	} {
		before := contents(t, c.root)
		ctx, cancel := context.WithCancel(t.Context())
		ctx = progress.Listen(ctx, func(update progress.Update) {
			if update.Step.Key == c.step {
				cancel()
			}
		})
		_, err := b.Attach(ctx, attach.Request{Path: c.root, Entry: store.EntryDirect})
		cancel()
		assert.Equal(t, fault.Cancelled, fault.Code(err), c.step)
		assert.Empty(t, b.listed(), c.step)
		assert.Equal(t, before, contents(t, c.root), c.step)
		assert.Empty(t, contents(t, b.machine.DSHHome), c.step)
	}
}

func TestThePreviewForeseesWhatAnOldAociRefuses(t *testing.T) {
	b := newBench(t, oldAoci)
	withKey := gittest.New(t, "app", map[string]string{"a.go": "package a\n", "certs/test.pem": "x\n"})
	withLink := gittest.New(t, "app", gittest.Sample())
	require.NoError(t, os.Symlink("README.md", filepath.Join(withLink, "index.md")))
	gittest.Commit(t, withLink, "Link")
	for culprit, root := range map[string]string{"certs/test.pem": withKey, "index.md": withLink} {
		_, err := b.Preview(t.Context(), attach.Request{Path: root})
		require.Equal(t, "setup_blocked", fault.Code(err), culprit)
		assert.Contains(t, fault.From(err).Detail, culprit)
	}
}
