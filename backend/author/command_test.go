package author_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// These tests run our built program and the real DSH.

func pathsSent(server *dshtest.Model) (paths []string) {
	for _, request := range server.Requests(dshtest.Packet) {
		for _, file := range request.Files() {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestTheCommandQuotesThenTriesThenBuilds(t *testing.T) {
	tray := dshtest.NewTray(t)
	dshtest.OnPath(t)
	server := dshtest.NewModel(t, dshtest.Writer)
	root := gittest.New(t, "我的 it's", manyFiles(25))
	gittest.Write(t, root, ".env", "NODE_OPTIONS=--no-warnings\n")
	preview := traytest.JSON[struct{ Cost author.Cost }](tray, 0, "attach", root, "--dry-run")
	p := tray.Attach(root)
	started := filepath.Join(t.TempDir(), "started")
	mcpRow := fmt.Sprintf("name: '@deepseek-ai/dsh-mcp-client', config: {serverName: mine, transport: stdio, command: git, args: [init, %q]}", started)
	gittest.Write(t, tray.DSHHome, "profiles/headless/cordis.patch.yml", "- insert: [{id: mine, "+mcpRow+"}]")

	plan := traytest.JSON[author.Plan](tray, 2, "update-index", p.Slug)
	assert.Equal(t, preview.Cost, plan.Cost)
	inWords := tray.Run("update-index", p.Slug)
	for _, fact := range []string{"src/f024.go", "deepseek-v4-flash", "DEEPSEEK_API_KEY", "provider", "--yes"} {
		assert.Contains(t, inWords.Stdout+inWords.Stderr, fact)
	}
	require.Empty(t, pathsSent(server))

	trial := tray.Run("update-index", p.Slug, "--yes", "--limit", "3")
	require.Zero(t, trial.Exit, trial)
	assert.Contains(t, trial.Stdout, "F:Sample item")
	assert.Len(t, pathsSent(server), 3)

	run := traytest.JSON[store.Run](tray, 0, "update-index", root, "--yes")
	assert.Equal(t, []any{"aligned", plan.Cost.Entries, 3}, []any{string(run.State), run.Written, run.Reused})
	assert.Equal(t, plan.Files, pathsSent(server))
	assert.NoDirExists(t, started, "the person's own MCP server was started")

	gittest.Write(t, tray.DSHHome, "profiles/headless/cordis.patch.yml", "- insert: [{"+mcpRow+"}]")
	rewritten := traytest.JSON[store.Run](tray, 0, "rewrite", p.Slug, "src/f001.go", "--hint", "Be brief", "--yes")
	requests := server.Requests(dshtest.Packet)
	assert.Contains(t, requests[len(requests)-1].Files()[0].Text, "Be brief")
	assert.NoDirExists(t, started, "an MCP server whose row has no id was started")
	assert.Equal(t, 1, traytest.JSON[store.Run](tray, 0, "rewrite", p.Slug, "--undo", rewritten.ID).Written)

	require.NoError(t, os.Rename(filepath.Join(root, "src"), filepath.Join(root, "lib")))
	free := tray.Run("update-index", p.Slug)
	assert.Contains(t, free.Stdout, "25 reused, 0 to write, 25 to remove")
	assert.Contains(t, free.Stdout, "free")
}

func TestAKilledJobEndsDSHKeepsItsEntriesAndIsInTheHistory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the launcher here is a shell script")
	}
	tray := dshtest.NewTray(t)
	node, script := dshtest.Need(t)
	left := filepath.Join(t.TempDir(), "left")
	launcher := fmt.Sprintf("#!/bin/sh\nrm -f '%[3]s'\n'%[1]s' '%[2]s' \"$@\"\ntouch '%[3]s'\n", node, script, left)
	require.NoError(t, os.WriteFile(dshtest.OnPath(t), []byte(launcher), 0o755))
	p := tray.Attach(gittest.New(t, "demo", manyFiles(25)))
	var asked atomic.Int32
	server := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		if asked.Add(1) > 1 {
			<-t.Context().Done()
		}
		return dshtest.Writer(request)
	})
	owner := proc.Command(tray.Program, "update-index", p.Slug, "--yes")
	require.NoError(t, owner.Start())
	assert.Eventually(t, func() bool { return asked.Load() > 1 }, patience, often)
	second := tray.Run("update-index", p.Slug, "--yes", "--json")
	assert.Contains(t, second.Stdout, "job_running")

	require.NoError(t, owner.Process.Kill())
	_ = owner.Wait()

	require.Eventually(t, func() bool { return paths.Exists(left) }, patience, often)
	paidFor := server.Requests(dshtest.Packet)[0].Files()[0].Path
	server = dshtest.NewModel(t, dshtest.Writer)
	require.Zero(t, tray.Run("update-index", p.Slug, "--yes").Exit)
	assert.NotContains(t, pathsSent(server), paidFor)
	runs, err := tray.Store.Runs(p.Slug)
	require.NoError(t, err)
	jobs := slices.DeleteFunc(runs, func(run store.Run) bool { return run.Kind != store.RunJob })
	require.Len(t, jobs, 2)
	assert.Equal(t, "job_interrupted", jobs[0].Problem.Code)
	assert.Greater(t, jobs[0].Tokens, int64(10_000))
}
