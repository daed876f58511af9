package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/state"
	"aocitray/backend/worktree"
)

func (b *built) report(dir, tool string, arguments map[string]any) (report engine.AgentReport) {
	require.NoError(b.T, json.Unmarshal([]byte(b.call(dir, tool, arguments)), &report))
	return report
}

// The index names its folders by the main folder's absolute path, so both places must be tried.
func TestAWorktreeHasItsOwnFilesAndIndexWithoutAttaching(t *testing.T) {
	for place, parentOf := range map[string]func(main string) string{
		"beside": filepath.Dir,
		"inside": func(main string) string { return filepath.Join(main, ".trees") },
	} {
		t.Run(place, func(t *testing.T) {
			b := build(t, aocitest.Program(t))
			main := b.attach(aocitest.IndexedWith(t, b.Aoci, "shop", gittest.Sample()))
			b.Must("set", "shop", "notes=private")
			gittest.Write(t, main, ".git/info/exclude", ".trees/\n")
			tree := filepath.Join(parentOf(main), "fix")
			gittest.Git(t, main, "worktree", "add", "--quiet", tree)
			mainIndex := index.At(main).Stamp()
			_, mainStatus := b.Project("shop")
			mainRuns, err := b.Store.Runs("shop")
			require.NoError(t, err)

			b.call(main, "note_publish", map[string]any{"title": "Quokka", "summary": "s", "body": "b", "files": []string{"src/a.go"}})
			gittest.Write(t, tree, "src/a.go", "package src\n\nfunc Changed() {}\n")
			gittest.Write(t, tree, "coupons/zebra.go", "package coupons\n\nfunc Zebra() {}\n")
			assert.Contains(t, b.call(tree, "note_search", map[string]any{"query": "quokka"}), `"status":"stale"`)
			assert.Contains(t, b.call(tree, "repo_search", map[string]any{"query": "Zebra"}), "coupons/zebra.go")

			known := b.report(tree, "aoci_status", map[string]any{"project": "shop"})
			assert.Equal(t, []any{tree, main, state.Unchecked}, []any{known.Project, known.WorktreeOf, known.State})
			drift := b.report(tree, "aoci_check", nil).Drift
			assert.Equal(t, [][]string{{"coupons/zebra.go"}, {"src/a.go"}}, [][]string{drift.Added, drift.Changed})

			b.call(tree, aoci.UpdateTool, maintenance(t, b.call(tree, aoci.MaintainTool, nil)).Update(aocitest.Placeholder))
			assert.Equal(t, state.Aligned, b.report(tree, "aoci_check", nil).State)
			assert.Contains(t, b.call(tree, "aoci_overview", nil), "zebra.go")

			assert.Equal(t, mainIndex, index.At(main).Stamp())
			_, status := b.Project("shop")
			assert.Equal(t, mainStatus, status)
			runs, err := b.Store.Runs("shop")
			require.NoError(t, err)
			assert.Equal(t, mainRuns, runs)

			gittest.Commit(t, tree, "Add coupons")
			gittest.Git(t, main, "merge", "--quiet", "fix")
			gittest.Git(t, main, "worktree", "remove", tree)
			assert.Equal(t, state.Aligned, b.report(main, "aoci_check", nil).State, "the entries arrive with the merge")
		})
	}
}

func TestAociDoesNotRunInAWorktreeThatHasNoIndexOfItsOwn(t *testing.T) {
	b := build(t, aocitest.Program(t))
	main := b.attach(aocitest.IndexedWith(t, b.Aoci, "shop", gittest.Sample()))
	tree := filepath.Join(paths.Resolve(t.TempDir()), "old")
	gittest.Git(t, main, "worktree", "add", "--quiet", "--detach", tree, "HEAD~")

	for _, tool := range []string{"aoci_rules", "aoci_check", aoci.MaintainTool} {
		assert.Contains(t, b.In(tree).Exits(3, "call", tool, "--json").Stdout, "worktree_no_index", tool)
	}
	assert.Contains(t, b.call(tree, "repo_search", map[string]any{"query": "src a"}), "src/a.go")
	assert.Empty(t, gittest.Git(t, tree, "status", "--porcelain", "--ignored"))
	listed := traytest.JSON[map[string][]worktree.Worktree](b.In(tree), 0, "worktrees", ".")
	assert.Equal(t, []worktree.Worktree{{Root: tree}}, listed["worktrees"])

	if runtime.GOOS != "windows" {
		for _, name := range append(aoci.Volumes(), aoci.StateDir) {
			require.NoError(t, os.Symlink(filepath.Join(main, name), filepath.Join(tree, name)))
		}
		assert.Contains(t, b.In(tree).Exits(3, "call", aoci.MaintainTool, "--json").Stdout, "index_linked")
	}

	b.Must("withdraw")
	assert.Contains(t, b.In(tree).Exits(3, "call", "repo_search", "query=a", "--json").Stdout, "gateway_paused")
}
