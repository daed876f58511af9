package aoci_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
)

func TestSettingUp(t *testing.T) {
	contract(t, func(t *testing.T, program aoci.Program) {
		files := gittest.Sample()
		files["AGENTS.md"], files[".gitattributes"], files["docs/a.md"] = "Ours.\n", "*.bat eol=crlf\n", "a\n"
		files["app/[id]/page.ts"] = "export {}\n"
		repo, ctx := program.In(gittest.New(t, "项目 one", files)), t.Context()
		requireRefusal(t, repo.Scan(ctx), 3, "config")
		require.NoError(t, repo.Init(ctx, "zh-CN"))
		assert.Equal(t, files[".gitattributes"], gittest.Read(t, repo.Root, ".gitattributes"))
		assert.Regexp(t, `(?s)^Ours\.\n.*<!-- aoci:begin -->.*<!-- aoci:end -->\n$`, gittest.Read(t, repo.Root, aoci.AgentsFile))
		assert.Contains(t, gittest.Git(t, repo.Root, "ls-files", "--others"), "AGENTS.md.backup.")
		assert.True(t, verdict(t, repo).Has("baseline_missing"))

		rule := aoci.Rule{ID: "no-docs", Pattern: "docs", Kind: "directory"}
		require.NoError(t, repo.Exclude(ctx, rule, "generated"))
		rules, err := repo.Rules(ctx)
		require.NoError(t, err)
		assert.Equal(t, []aoci.Rule{rule}, rules)
		for _, refused := range []aoci.Rule{{ID: "one", Pattern: "[id]", Kind: "glob"}, {ID: "two", Pattern: "a?", Kind: "directory"}} {
			requireRefusal(t, repo.Exclude(ctx, refused, "generated"), 2, "managed_scope_invalid")
		}
		require.NoError(t, repo.Exclude(ctx, aoci.Rule{ID: "no-pages", Pattern: "**/?id]/*.ts", Kind: "glob"}, "generated"))
		require.NoError(t, repo.MakeTestEditsInformational(ctx))
		if isReal(program) {
			requireRefusal(t, repo.Init(ctx, "en-US"), 3, "config")
			write("src/testdata/in.txt", "Never in the scope.\n")(t, repo)
			write(".git/info/exclude", "aoci*.txt\n")(t, repo)
			requireRefusal(t, repo.Scan(ctx), 3, "formal_cognition_assets_git_ignored")
			remove(".git/info/exclude")(t, repo)
		}
		covered, err := repo.Indexed(ctx)
		require.NoError(t, err)
		require.NoError(t, repo.Scan(ctx))
		requireRefusal(t, repo.Scan(ctx), 3, "config")

		write("src/a_test.go", "package other\n")(t, repo)
		got := verdict(t, repo)
		assert.Equal(t, "authoring_required", got.Result)
		assert.Equal(t, lists(aoci.CodeDrift{
			Missing:         []string{".gitattributes", "AGENTS.md", "README.md", "src/a.go", "src/b.go"},
			ObservedChanged: []string{"src/a_test.go"},
		}), lists(got.CodeDrift))
		assert.ElementsMatch(t, got.CodeDrift.Missing, covered)
	})
}

func TestOnlyAFileThatIsNotInTheBaselineCanBeLeftOutUnapproved(t *testing.T) {
	contract(t, func(t *testing.T, program aoci.Program) {
		repo, ctx := program.In(gittest.New(t, "one", gittest.Sample())), t.Context()
		require.NoError(t, repo.Init(ctx, "en-US"))
		require.NoError(t, repo.Scan(ctx))
		leaveOut := func(id, file string) aoci.ScopePlan {
			require.NoError(t, repo.Exclude(ctx, aoci.Rule{ID: id, Pattern: file, Kind: "file"}, "not wanted"))
			plan, err := repo.PlanScope(ctx, t.TempDir())
			require.NoError(t, err)
			return plan
		}
		config := gittest.Read(t, repo.Root, aoci.ConfigFile)
		plan := leaveOut("no-old", "src/a.go")
		assert.Equal(t, program.Version != aocitest.RC5, plan.NeedsApproval)
		requireRefusal(t, repo.ApplyScope(ctx, plan, ""), 2, "managed_scope_invalid")
		require.NoError(t, repo.RemoveRule(ctx, "no-old"))
		assert.Equal(t, config, gittest.Read(t, repo.Root, aoci.ConfigFile))

		write("src/new.go", "package src\n")(t, repo)
		require.NoError(t, repo.ApplyScope(ctx, leaveOut("no-new", "src/new.go"), ""))
		facts := verdict(t, repo)
		assert.Equal(t, "authoring_required", facts.Result)
		assert.NotContains(t, facts.CodeDrift.Missing, "src/new.go")
	})
}

func TestSettingsBeforeInitGiveTheLegacyLayout(t *testing.T) {
	contract(t, func(t *testing.T, program aoci.Program) {
		if program.Version == aocitest.V02 {
			t.Skip("0.2 makes no Legacy layout")
		}
		repo := program.In(gittest.New(t, "one", gittest.Sample()))
		if isReal(program) {
			requireRefusal(t, repo.SetConfig(t.Context(), "overview_delivery.chunk_tokens", "3999"), 3, "config")
		}
		require.NoError(t, repo.SetConfig(t.Context(), "overview_delivery.chunk_tokens", "4000"))
		require.NoError(t, repo.Init(t.Context(), "en-US"))
		report, err := repo.Check(t.Context())
		require.NoError(t, err)
		assert.Nil(t, report.Governance)
	})
}

func TestOnlyAGitRepositoryNeedsGit(t *testing.T) {
	contract(t, func(t *testing.T, program aoci.Program) {
		repo := program.In(gittest.New(t, "one", gittest.Sample()))
		// Only for the child, since we would find Git again in its usual folder.
		repo.Env = []string{"PATH=" + t.TempDir()}
		if isReal(program) {
			indexed := program.In(aocitest.Indexed(t, program, "two"))
			indexed.Env = repo.Env
			assert.True(t, verdict(t, indexed).Has("managed_scope_invalid"))
			requireRefusal(t, repo.Init(t.Context(), "en-US"), 3, "config")
		}
		remove(".git")(t, repo)
		require.NoError(t, repo.Init(t.Context(), "en-US"))
		require.NoError(t, repo.Scan(t.Context()))
		assert.Equal(t, 5, verdict(t, repo).CodeSourceCount)
	})
}

func TestAuthoringComesInBatchesAndTheOverviewInChunks(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		repo := program.In(aocitest.Indexed(t, program, "one"))
		tools, err := aoci.Handshake(t.Context(), repo.ServerCommand())
		require.NoError(t, err)
		assert.Len(t, tools, 9)
		for i := range 25 {
			write(fmt.Sprintf("lib/f%02d.go", i), "package lib\n")(t, repo)
		}
		session := aocitest.Connect(t, program, repo.Root)
		note := strings.Repeat("Keep this note as it is. ", 20) + "Always"
		for _, size := range []int{20, 5} {
			due, err := aocitest.ParseMaintenance(aocitest.CallTool(t, session, "aoci_maintain", nil))
			require.NoError(t, err)
			require.Len(t, due.Candidates, size)
			update := due.Update(func(c aocitest.Candidate) string {
				return filepath.Base(c.Path) + "[CG9T]: F:Sample item | R:- | A:- | S:" + note
			})
			assert.Contains(t, aocitest.CallTool(t, session, "aoci_update_entry", update), fmt.Sprintf(`"applied":%d`, size))
		}
		assert.Contains(t, gittest.Read(t, repo.Root, aoci.CodeFile), "/lib/===\nf00.go[CG9T]: F:Sample item")
		assert.Contains(t, aocitest.CallTool(t, session, "aoci_search", map[string]any{"keyword": "f07"}), "object_ref=code:lib/f07.go] f07.go[")

		require.NoError(t, repo.SetConfig(t.Context(), "overview_delivery.chunk_tokens", "4000"))
		var whole, cursor string
		for range 2 {
			head, body, _ := strings.Cut(aocitest.CallTool(t, session, "aoci_overview", object{"cursor": cursor}), "\n")
			var receipt struct {
				Next string `json:"next_cursor"`
			}
			require.NoError(t, json.Unmarshal([]byte(head), &receipt))
			cursor = receipt.Next
			whole += body
			if program.Version != aocitest.V02 {
				session = aocitest.Connect(t, program, repo.Root) // Before 0.2, a cursor outlives its process.
			}
		}
		assert.Empty(t, cursor, "the second chunk is the last")
		assert.Equal(t, 25, strings.Count(whole, note))
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "aoci_overview", Arguments: map[string]any{"cursor": "x"}})
		require.NoError(t, err)
		assert.True(t, result.IsError)

		reload := map[string]any{"refresh_reasons": []string{"context_compaction"}, "refresh_event_id": "session-1"}
		assert.Contains(t, aocitest.CallTool(t, session, "aoci_overview", reload), note)
	})
}
