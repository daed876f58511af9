package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
)

func TestFromInstallToWithdrawOnTheCommandLine(t *testing.T) {
	m := newMachine(t, aocitest.Program(t))
	gittest.Write(t, m.DSHHome, "cordis.patch.yml", ownPatch)
	root := gittest.New(t, "my 项目", gittest.Sample())
	assert.Contains(t, m.Run("attach", root, "--json").Stdout, `"code":"aoci_not_installed"`)
	m.Must("install", "--version", m.Aoci.Version)

	assert.Contains(t, m.Must("attach", root, "--dry-run"), "+    - id: mcp-aoci-tray")
	assert.Equal(t, ownPatch, gittest.Read(t, m.DSHHome, "cordis.patch.yml"))
	assert.Contains(t, m.Must("attach", root), "[Index not built yet]")
	assert.Contains(t, m.Must("check"), "0 of 5 files", "an unbuilt index needs no attention")

	aocitest.Fill(t, m.Aoci, root)
	gittest.Write(t, root, "src/a.go", "package changed\n")
	checked := m.Run("check", filepath.Join(root, "src"), "--json")
	assert.Equal(t, 1, checked.Exit)
	var document struct {
		Aoci     map[string]string
		Projects []map[string]json.RawMessage
	}
	require.NoError(t, json.Unmarshal([]byte(checked.Stdout), &document))
	assert.Equal(t, map[string]string{"path": filepath.Join(m.BinDir, filepath.Base(m.status().Aoci.Path)), "version": m.Aoci.Version, "sha256": m.Aoci.SHA256}, document.Aoci)
	for field, want := range map[string]string{
		"slug": `"` + m.status().Projects[0].Slug + `"`, "root": fmt.Sprintf("%q", root), "state": `"drifted"`, "edits_since_check": "0",
		"drift": `{"added":[],"changed":["src/a.go"],"removed":[],"added_total":0,"changed_total":1,"removed_total":0}`,
	} {
		assert.JSONEq(t, want, string(document.Projects[0][field]), field)
	}
	assert.JSONEq(t, checked.Stdout, m.Must("status", "--json"))
	assert.Contains(t, m.Must("doctor", "--json"), `{"ok":true,`)

	repository := contents(t, root)
	assert.Contains(t, m.Must("withdraw", "--dry-run"), "mcp-aoci-tray")
	assert.Contains(t, m.Must("withdraw", "--json"), `"kept":[]`)
	assert.Equal(t, map[string]string{"cordis.patch.yml": ownPatch}, contents(t, m.DSHHome))
	assert.NoDirExists(t, m.BinDir)
	assert.Equal(t, repository, contents(t, root))
	m.Must("install", "--version", m.Aoci.Version)
	m.Must("attach", root)
	assert.Contains(t, gittest.Read(t, m.DSHHome, "cordis.patch.yml"), "mcp-aoci-tray", "attaching ends the pause")
	m.Must("detach", root)
	assert.Equal(t, ownPatch, gittest.Read(t, m.DSHHome, "cordis.patch.yml"))
}

func TestWithdrawCanLeaveRowsThatWorkWithoutUs(t *testing.T) {
	m := newMachine(t, aocitest.Program(t))
	m.Must("install", "--version", m.Aoci.Version)
	root := aocitest.Indexed(t, m.Aoci, "app")
	m.Must("attach", root)
	m.Must("withdraw", "--keep-direct")
	m.Must("detach", "app")
	require.NoError(t, os.RemoveAll(m.DataDir))

	model := dshtest.NewModel(t, dshtest.Steps(dshtest.Call("mcp__aoci-app__aoci_overview", nil)))
	require.Zero(t, dshtest.Headless(t, root, "Look around").Exit)
	assert.Len(t, model.Last().ToolsWith("mcp__aoci-"), 9)
	assert.Contains(t, model.Last().LastResult().Text, "a.go")
}

func TestExitStatusesAndOneDocumentEvenForFailures(t *testing.T) {
	m := installedMachine(t, aocitest.StandIn(t))
	for _, c := range []struct {
		exit int
		code string
		args []string
	}{
		{2, "usage", []string{"attach"}},
		{2, "usage", []string{"frobnicate"}},
		{2, "usage", []string{"status", "--loud"}},
		{2, "value_invalid", []string{"attach", ".", "--entry", "both"}},
		{3, "project_unknown", []string{"check", "nothing"}},
		{3, "project_unknown", []string{"detach", "nothing"}},
		{3, "git_not_repository", []string{"attach", t.TempDir()}},
	} {
		result := m.Run(append(c.args, "--json")...)
		assert.Equal(t, c.exit, result.Exit, c.args)
		var document struct {
			Error struct{ Code, Message, Next string }
		}
		require.NoError(t, json.Unmarshal([]byte(result.Stdout), &document), c.args)
		assert.Equal(t, c.code, document.Error.Code)
		assert.Contains(t, result.Stderr, document.Error.Next)
	}
	t.Setenv("LANGUAGE", "zh_CN")
	assert.Contains(t, m.Must("status"), "还没有项目")
}

func TestAHostileNameStaysText(t *testing.T) {
	m := installedMachine(t, aocitest.StandIn(t))
	root := gittest.New(t, "-$(touch x) '\" #&<b> !!js {name}", gittest.Sample())
	m.Must("attach", root, "--entry", "direct")
	aocitest.Fill(t, m.Aoci, root)
	gittest.Write(t, root, "\x1b[2Jclear.go", "package src\n")
	printed := m.Run("check").Stdout
	assert.Contains(t, printed, root)
	assert.Contains(t, printed, "[2Jclear.go")
	assert.NotContains(t, printed, "\x1b")
}

func TestTheResidentFollowsCommandsAndEditsAndThereIsOnlyOne(t *testing.T) {
	m := installedMachine(t, aocitest.StandIn(t))
	link, _ := m.Serve()
	address, _ := apiclient.Find(m.Store)
	assert.Contains(t, m.Must("serve"), link, "a second one hands out the first one's link")

	root := aocitest.Indexed(t, m.Aoci, "app")
	m.Must("attach", root)
	var view api.View
	for len(view.Projects) == 0 || view.Projects[0].EditsSinceCheck == 0 {
		gittest.Write(t, root, "src/a.go", "package changed\n")
		require.NoError(t, address.Call(t.Context(), "app.poll", api.PollRequest{Seen: view.Revision}, &view))
	}
	assert.Equal(t, 1, m.status().Projects[0].EditsSinceCheck)
	assert.Equal(t, state.Aligned, m.status().Projects[0].State, "an edit is a count, not a verdict")
	m.Run("check")
	m.waitFor("the count to start again", func(p engine.ProjectStatus) bool { return p.EditsSinceCheck == 0 && p.State == state.Drifted })
}

func TestEightAttachesAtOnceLoseAndDoubleNothing(t *testing.T) {
	m := installedMachine(t, aocitest.StandIn(t))
	gittest.Write(t, m.DSHHome, "cordis.patch.yml", ownPatch)
	together := func(command func(root string) []string, roots ...string) {
		var running sync.WaitGroup
		for _, root := range roots {
			running.Go(func() {
				result := m.Run(command(root)...)
				assert.Zero(t, result.Exit, result.Stderr)
			})
		}
		running.Wait()
	}
	var roots []string
	for range 4 {
		roots = append(roots, gittest.New(t, "same name", gittest.Sample()))
	}
	together(func(root string) []string { return []string{"attach", root, "--entry", "direct"} }, append(roots, roots...)...)
	require.Len(t, m.status().Projects, 4)
	composed := dshtest.DumpConfig(t, "headless").Stdout
	for _, p := range m.status().Projects {
		assert.Regexp(t, "id: mcp-aoci-"+p.Slug+`\s`, composed)
	}
	together(func(root string) []string { return []string{"detach", root} }, roots...)
	assert.Equal(t, ownPatch, gittest.Read(t, m.DSHHome, "cordis.patch.yml"))
}
