package aoci_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
)

type object = map[string]any

// writer talks to one repository's server as an index job does.
type writer struct {
	t       *testing.T
	repo    aoci.Repo
	session *aoci.RunningServer
}

func newWriter(t *testing.T, program aoci.Program) writer {
	root := aocitest.Indexed(t, program, "one")
	return writer{t, program.In(root), aocitest.Connect(t, program, root)}
}

// due is what a job reads of aoci_maintain's answer.
type due struct {
	aocitest.Maintenance
	Instructions []string `json:"instructions"`
	Meta         string   `json:"authoring_meta"`
}

func (w writer) maintain() (answer due) {
	require.NoError(w.t, json.Unmarshal([]byte(aocitest.CallTool(w.t, w.session, aoci.MaintainTool, nil)), &answer))
	return answer
}

// outcome is what a job reads of aoci_update_entry's answer.
type outcome struct {
	Status  string
	Applied int
	Aligned bool
	// Findings are strings after a write, and objects otherwise.
	Findings json.RawMessage
}

type flaw struct {
	Index int    `json:"candidate_index"`
	Path  string `json:"path"`
	Ref   string `json:"object_ref"`
	Rule  string `json:"rule_code"`
	Cause string `json:"cause"`
}

func (w writer) update(arguments object) (answer outcome) {
	require.NoError(w.t, json.Unmarshal([]byte(aocitest.CallTool(w.t, w.session, aoci.UpdateTool, arguments)), &answer))
	return answer
}

// refused sends an update that must change nothing, and returns why.
func (w writer) refused(arguments object, status string) (flaws []flaw) {
	w.t.Helper()
	before := gittest.Read(w.t, w.repo.Root, aoci.CodeFile)
	answer := w.update(arguments)
	require.Equal(w.t, status, answer.Status, string(answer.Findings))
	assert.Equal(w.t, before, gittest.Read(w.t, w.repo.Root, aoci.CodeFile))
	require.NoError(w.t, json.Unmarshal(answer.Findings, &flaws))
	return flaws
}

func (w writer) save(file, content string) { gittest.Write(w.t, w.repo.Root, file, content) }

func hash(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func line(file, description string) string {
	return path.Base(file) + "[CG5T]: F:" + description + " | R:- | A:- | S:-"
}

// byPath is an update with no ids, for the files as they are now.
func (w writer) byPath(description string, files ...string) object {
	var entries []object
	for _, file := range files {
		content := gittest.Read(w.t, w.repo.Root, file)
		entries = append(entries, object{"path": file, "source_sha256": hash(content), "new_entry": line(file, description)})
	}
	return object{"entries": entries}
}

func TestMaintainHandsOutCandidatesWithTheRules(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		w := newWriter(t, program)
		idle := w.maintain()
		assert.True(t, idle.Aligned)
		assert.Empty(t, idle.Instructions)

		w.save("src/a.go", "package a\n")
		w.save("lib/c.go", "package c\n")
		got := w.maintain()
		assert.Equal(t, "authoring_required", got.Result)
		assert.NotEmpty(t, got.Instructions)
		assert.Equal(t, gittest.Read(t, w.repo.Root, aoci.MetaFile), got.Meta)
		require.Len(t, got.Candidates, 2)
		added, edited := got.Candidates[0], got.Candidates[1]
		assert.Equal(t, []string{"code:lib/c.go", hash("package c\n"), ""}, []string{added.ObjectRef, added.SourceSHA256, added.ExistingEntry})
		assert.Contains(t, edited.ExistingEntry, "a.go[CG5T]: F:Sample item")

		again := w.maintain()
		assert.Equal(t, got.Maintenance, again.Maintenance)
		assert.Equal(t, program.Version == aocitest.V02, len(again.Instructions) == 0, "0.2 sends its rules once")

		batch := got.Update(aocitest.Placeholder)
		assert.Equal(t, outcome{"applied", 2, true, json.RawMessage("[]")}, w.update(batch))
		assert.Equal(t, outcome{"applied", 0, true, json.RawMessage("[]")}, w.update(batch), "sent twice")
	})
}

func TestOneBadEntryRefusesItsWholeBatch(t *testing.T) {
	bad := map[string]string{
		"fras_structure_invalid":          "Here is the entry.",
		"impact_object_identity_invalid":  line("other.go", "Item"),
		"object_tag_dictionary_violation": "b.go[QQ5T]: F:Item | R:- | A:- | S:-",
		"fras_f_too_long":                 line("b.go", strings.Repeat("x", 161)),
		"fras_a_too_many_items":           "b.go[CG5T]: F:Item | R:- | A:a,b,c,d,e,f,g | S:-",
		"fras_s_too_long":                 "b.go[CG3T]: F:Item | R:- | A:- | S:" + strings.Repeat("x", 51),
	}
	agreement(t, func(t *testing.T, program aoci.Program) {
		w := newWriter(t, program)
		w.save("src/a.go", "package a\n")
		w.save("src/b.go", "package b\n")
		work := w.maintain()
		for rule, entry := range bad {
			flaws := w.refused(work.Update(func(c aocitest.Candidate) string {
				if c.Path == "src/b.go" {
					return entry
				}
				return aocitest.Placeholder(c)
			}), "repair_required")
			require.Len(t, flaws, 1, rule)
			assert.NotEmpty(t, flaws[0].Cause)
			assert.Equal(t, flaw{2, "src/b.go", "code:src/b.go", rule, flaws[0].Cause}, flaws[0])
		}
		assert.Len(t, w.refused(w.byPath(strings.Repeat("x", 161), "src/a.go", "src/b.go"), "repair_required"), 2)

		half := work.Maintenance
		half.Candidates = half.Candidates[:1]
		assert.Equal(t, "write_conflict", w.refused(half.Update(aocitest.Placeholder), "stopped")[0].Rule)

		late := []object{work.Update(aocitest.Placeholder), w.byPath("Item", "src/a.go", "src/b.go")}
		w.save("src/b.go", "package later\n")
		for _, update := range late {
			flaws := w.refused(update, "stopped")
			assert.Equal(t, flaw{Rule: "write_conflict", Cause: flaws[0].Cause}, flaws[0], "only the cause names the file")
			assert.True(t, strings.HasSuffix(flaws[0].Cause, "code:src/b.go"), flaws[0].Cause)
		}
	})
}

func TestEntriesGoInByPathWhileThereAreOrphans(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		w := newWriter(t, program)
		remove("src/b.go")(t, w.repo)
		w.save("src/a.go", "package a\r\n")
		got := w.maintain()
		assert.Equal(t, []string{"code:src/b.go"}, got.Orphans)
		if program.Version != aocitest.V02 {
			assert.Equal(t, "blocked", got.Result)
			assert.Empty(t, got.Candidates)
			assert.Empty(t, got.Instructions)
		}

		first := w.byPath("First", "src/a.go", "README.md")
		assert.Equal(t, outcome{"applied", 2, false, json.RawMessage(`["orphan: src/b.go"]`)}, w.update(first))
		baseline, err := index.At(w.repo.Root).Baseline()
		require.NoError(t, err)
		assert.Equal(t, index.Baselined{SHA256: hash("package a\r\n"), NormalizedSHA256: hash("package a\n"), Size: 11}, baseline["src/a.go"])

		for _, notAnOrphan := range []string{"code:src/a.go", "src/b.go"} {
			result, err := w.session.CallTool(t.Context(), &mcp.CallToolParams{Name: aoci.RemoveTool, Arguments: object{"path": notAnOrphan}})
			require.NoError(t, err)
			assert.True(t, result.IsError, notAnOrphan)
		}
		aocitest.CallTool(t, w.session, aoci.RemoveTool, object{"path": "code:src/b.go"})
		assert.True(t, w.maintain().Aligned)

		assert.Equal(t, "write_conflict", w.refused(first, "stopped")[0].Rule, "an old update cannot be sent again")
	})
}

func TestEntriesAreReadBackFromAnyFolder(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		root := aocitest.IndexedWith(t, program, "项目 one", map[string]string{"src/deep/a.go": "package deep\n"})
		volume := gittest.Read(t, root, aoci.CodeFile)
		assert.Contains(t, volume, "/项目 one/===\n")
		assert.Contains(t, volume, "/项目/src/deep/===\na.go[CG5T]: F:", "later sections cut the root at its first space")
		entries, err := index.At(root).Entries()
		require.NoError(t, err)
		var paths []string
		for _, entry := range entries {
			paths = append(paths, entry.Path)
		}
		assert.ElementsMatch(t, []string{".gitattributes", "AGENTS.md", "src/deep/a.go"}, paths)
	})
}

func TestFilesThatCannotBeDescribed(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		w := newWriter(t, program)
		w.save("empty.txt", "")
		w.save("logo.png", "\x89PNG\x00")
		w.save("rows.txt", strings.Repeat("row\n", 1<<18+1))
		w.save("[id].ts", "export {}\n")
		got := w.maintain()
		require.Len(t, got.Candidates, 1)
		batch := got.Update(aocitest.Placeholder)
		if program.Version == aocitest.RC5 {
			assert.Equal(t, "blocked", got.Result)
			assert.Empty(t, got.Instructions)
			assert.Equal(t, []string{"pending_curation:empty.txt", "pending_curation:logo.png", "pending_curation:rows.txt"}, got.Orphans)
			assert.Equal(t, "[id].ts", w.refused(batch, "repair_required")[0].Path)
			return
		}
		assert.True(t, w.update(batch).Aligned)
		facts := verdict(t, w.repo)
		assert.Equal(t, []int{9, 6}, []int{facts.CodeSourceCount, facts.CodeEntryCount})
		assert.True(t, facts.Has("code_skipped"))
	})
}

func TestOnlyTheSameUpdateFinishesAnInterruptedWrite(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		w := newWriter(t, program)
		w.save("src/a.go", "package a\n")
		batch := w.maintain().Update(aocitest.Placeholder)
		aocitest.InterruptWrite(t, w.repo.Root, func() { w.update(batch) })
		assert.True(t, verdict(t, w.repo).RecoveryPending)
		assert.Equal(t, "blocked", w.maintain().Result)
		assert.True(t, w.update(batch).Aligned)

		cut := w.byPath("Cut short", "src/a.go")
		aocitest.InterruptWrite(t, w.repo.Root, func() { w.update(cut) })
		assert.Equal(t, "applied", w.update(w.byPath("Another", "src/b.go")).Status)
		assert.Equal(t, "write_conflict", w.refused(cut, "stopped")[0].Rule, "another write in between blocks it for good")
	})
}

func TestALostConfigurationIsReplacedByAChineseDefault(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		if program.Version == aocitest.V02 {
			t.Skip("0.2 reads without writing")
		}
		repo := program.In(aocitest.Indexed(t, program, "one"))
		remove(aoci.ConfigFile)(t, repo)
		aocitest.CallTool(t, aocitest.Connect(t, program, repo.Root), "aoci_rules", nil)
		assert.Contains(t, gittest.Read(t, repo.Root, aoci.ConfigFile), `"locale": "zh-CN"`)
		assert.NotContains(t, gittest.Read(t, repo.Root, aoci.ConfigFile), "managed_scope")
		assert.True(t, verdict(t, repo).Has("scope_change_required"))
	})
}
