package bridge_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const (
	shared = "mcp__aoci-tray__"
	// The start of every entry that aocitest writes.
	entryText = "Sample item at revision"
)

type args = map[string]any

func reasons(s *store.Store) (whys []string) {
	for _, part := range bridge.Status(s, true).Parts {
		whys = append(whys, strings.TrimPrefix(part.Why.Key, "bridge.why."))
	}
	return whys
}

func converse(t *testing.T, dir string, steps []dshtest.Step, flags ...string) *dshtest.Model {
	t.Helper()
	model := dshtest.NewModel(t, dshtest.Steps(steps...))
	result := dshtest.Headless(t, dir, "begin", flags...)
	require.Equal(t, "done\n", result.Stdout, result.Stderr)
	return model
}

func overlay(t *testing.T, rows string) []string {
	dir := t.TempDir()
	gittest.Write(t, dir, "overlay.yml", rows)
	return []string{"--patch", filepath.Join(dir, "overlay.yml")}
}

func TestAConversationKeepsToItsProject(t *testing.T) {
	tray := dshtest.NewTray(t)
	// In its other modes DSH itself stumbles over braces in the folder's name.
	t.Setenv("DSH_PERMISSION_MODE", "read-only")
	mine := tray.Attach(aocitest.Indexed(t, tray.Aoci, "{{mine}} 我的"))
	other := tray.Attach(aocitest.Indexed(t, tray.Aoci, "other"))
	direct := tray.Attach(aocitest.Indexed(t, tray.Aoci, "direct"), "--entry", "direct")
	gittest.Write(t, mine.Root, "src/a.go", "package src // edited\n")
	tray.Run("check", mine.Slug)
	assert.Equal(t, slices.Repeat([]string{"not_loaded"}, 7), reasons(tray.Store))

	t.Run("in a shared project", func(t *testing.T) {
		last := converse(t, filepath.Join(mine.Root, "src"), []dshtest.Step{
			dshtest.Call(shared+"aoci_search", args{"project": other.Slug, "keyword": "Sample"}),
			dshtest.Call(shared+"aoci_status", args{"project": filepath.Join(other.Root, "src")}),
			dshtest.Call("mcp__aoci-direct__aoci_search", args{"keyword": "Sample"}),
			dshtest.Call(shared+"aoci_search", args{"project": mine.Root, "keyword": "Sample"}),
		}).Last()
		assert.Contains(t, last.Text("system"), `AOCI project "`+mine.Slug+`"`)
		assert.Contains(t, last.Text("system"), "drifted (files: 0 added, 1 changed, 0 removed)")
		assert.Equal(t, last.ToolsWith(shared), last.ToolsWith("mcp__"))
		results := last.Of("tool")
		for _, denied := range results[:2] {
			assert.Contains(t, denied.Text, "another project")
		}
		assert.NotContains(t, results[2].Text, entryText, "a hidden tool cannot be called")
		assert.Contains(t, results[3].Text, entryText)
		assert.Equal(t, dshtest.Version, bridge.Status(tray.Store, true).DSHVersion)
		assert.Equal(t, slices.Repeat([]string{"available"}, 7), reasons(tray.Store))
	})
	t.Run("in a direct project", func(t *testing.T) {
		last := converse(t, direct.Root, nil).Last()
		assert.Len(t, last.ToolsWith("mcp__aoci-direct__"), 9)
		assert.Contains(t, last.Tools, shared+"aoci_check")
		assert.NotContains(t, last.Tools, shared+"aoci_overview")
	})
	t.Run("in a worktree inside a project", func(t *testing.T) {
		gittest.Git(t, mine.Root, "worktree", "add", "--quiet", "inner")
		inner := filepath.Join(mine.Root, "inner")
		last := converse(t, inner, []dshtest.Step{
			dshtest.Call(shared+"aoci_search", args{"project": mine.Slug, "keyword": "Sample"}),
			dshtest.Call(shared+"aoci_search", args{"project": inner, "keyword": "Sample"}),
			dshtest.Call(shared+"aoci_check", args{"project": inner}),
		}).Last()
		assert.Contains(t, last.Text("system"), "a worktree of the AOCI project")
		assert.NotContains(t, last.Text("system"), "drifted", "that is the main folder's state")
		results := last.Of("tool")
		assert.Contains(t, results[0].Text, "another folder's index")
		assert.Contains(t, results[1].Text, entryText)
		assert.Contains(t, results[2].Text, `"state":"aligned"`)
	})
	t.Run("with the plugin's file deleted", func(t *testing.T) {
		require.NoError(t, os.Remove(tray.Store.Path("aoci-bridge.mjs")))
		assert.Contains(t, converse(t, t.TempDir(), nil).Last().Tools, shared+"aoci_rules")
	})
}

func TestDSHWorksWhenTheBridgeFindsAHookGone(t *testing.T) {
	m := machinetest.Isolate(t)
	// The real DSH cannot run without these services, so the plugin is made to look for others.
	source := strings.NewReplacer("service: 'llm'", "service: 'gone'", "ctx.systemPrompt.section", "ctx.systemPrompt.gone").Replace(string(bridge.Source()))
	gittest.Write(t, m.DataDir, "bridge.mjs", source)
	row := "- insert: [{id: b, name: 'file://" + filepath.ToSlash(m.DataDir) + "/bridge.mjs', config: {dataDir: '" + m.DataDir + "'}}]"
	gittest.Write(t, m.DataDir, "projects.json", "{}")

	converse(t, t.TempDir(), nil, overlay(t, row)...)

	assert.Equal(t, []string{"failed", "available", "no_hook", "available", "available", "available", "available"}, reasons(store.Open(m.DataDir)))
}

func TestCompactionHoldsNoIndexTextAndIsFollowedByOneReload(t *testing.T) {
	tray := dshtest.NewTray(t)
	p := tray.Attach(aocitest.Indexed(t, tray.Aoci, "demo"))
	gittest.Write(t, p.Root, "long.txt", strings.Repeat("a line that is long enough to be pruned\n", 1100))
	reload := regexp.MustCompile(`\["context_compaction"\] and refresh_event_id "([\w-]+)"`)
	compact := func(t *testing.T, full dshtest.Step, flags ...string) *dshtest.Model {
		readme := dshtest.Call("read", args{"file_path": "README.md"})
		model := dshtest.NewModel(t, func(r dshtest.Request) dshtest.Step {
			if id := reload.FindStringSubmatch(r.Messages[len(r.Messages)-1].Text); id != nil {
				return dshtest.Call(shared+"aoci_overview", args{"project": p.Slug, "refresh_reasons": []string{"context_compaction"}, "refresh_event_id": id[1]})
			}
			return dshtest.Steps(dshtest.Call(shared+"aoci_overview", args{"project": p.Slug}), readme, full, readme, readme)(r)
		})
		result := dshtest.Headless(t, p.Root, "begin", flags...)
		require.Equal(t, "done\n", result.Stdout, result.Stderr)
		require.Contains(t, model.Requests(dshtest.Chat)[1].Body, entryText)
		return model
	}
	requireOneReload := func(t *testing.T, model *dshtest.Model) {
		require.Len(t, reload.FindAllString(model.Last().Text("user"), -1), 1)
		answer := model.Requests(dshtest.Chat)[4].LastResult()
		assert.Equal(t, shared+"aoci_overview", answer.Tool, "the reload comes with the very next request")
		if aocitest.Real() {
			assert.Contains(t, answer.Text, entryText, "aoci takes the event id")
		}
	}
	// DSH compacts at 800,000 tokens, and believes what the model reports.
	overfull := dshtest.Call("read", args{"file_path": "src/a.go"})
	overfull.PromptTokens = 900_000
	const shortTail = "- {id: compaction-basic, config: {retainTokens: 1, compactionRetries: 0}}\n"

	t.Run("after a summary", func(t *testing.T) {
		model := compact(t, overfull, overlay(t, shortTail)...)
		summaries := model.Requests(dshtest.Compaction)
		require.Len(t, summaries, 1)
		assert.NotContains(t, summaries[0].Body, entryText)
		assert.Contains(t, summaries[0].Body, "AOCI receipt")
		assert.Contains(t, summaries[0].Body, "# Sample")
		requireOneReload(t, model)
	})
	t.Run("after a prune", func(t *testing.T) {
		long := dshtest.Call("read", args{"file_path": "long.txt"})
		long.PromptTokens = 795_000
		model := compact(t, long)
		assert.Empty(t, model.Requests(dshtest.Compaction))
		requireOneReload(t, model)
	})
	t.Run("without the bridge the summary request holds the index", func(t *testing.T) {
		model := compact(t, overfull, overlay(t, shortTail+"- {id: aoci-bridge, disabled: true}\n")...)
		assert.Contains(t, model.Requests(dshtest.Compaction)[0].Body, entryText)
	})
}

func TestOtherReleasesShapes(t *testing.T) {
	machinetest.NeedPrograms(t, "node")
	out, err := exec.Command("node", "--test", "bridge.test.mjs").CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestThePluginsPassAStrictTypeCheck(t *testing.T) {
	modules := filepath.Join(machinetest.Root(), "frontend", "node_modules")
	tsc := filepath.Join(modules, "typescript", "bin", "tsc")
	machinetest.Need(t, paths.Exists(tsc) && paths.Exists(filepath.Join(modules, "@types", "node")), "typescript and @types/node in frontend")
	out, err := exec.Command("node", tsc, "--project", ".").CombinedOutput()
	require.NoError(t, err, string(out))
}
