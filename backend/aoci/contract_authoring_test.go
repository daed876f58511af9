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

// due is aoci_maintain's answer, as an agent and as a job read it.
type due struct {
	aocitest.Maintenance
	aoci.AuthoringRules
}

func (w writer) maintain() due {
	text := aocitest.CallTool(w.t, w.session, aoci.MaintainTool, nil)
	work, err := aocitest.ParseMaintenance(text)
	require.NoError(w.t, err)
	batch, err := aoci.ParseBatch(text)
	require.NoError(w.t, err)
	return due{work, batch.Rules}
}

// outcome is what the gateway reads of aoci_update_entry's answer.
type outcome struct {
	Status  string
	Applied int
	Aligned bool
}

func (w writer) update(arguments object) (answer outcome) {
	require.NoError(w.t, json.Unmarshal([]byte(aocitest.CallTool(w.t, w.session, aoci.UpdateTool, arguments)), &answer))
	return answer
}

// refused sends an update that must change nothing, and returns the answer as a job reads it.
func (w writer) refused(arguments object) aoci.UpdateOutcome {
	w.t.Helper()
	before := gittest.Read(w.t, w.repo.Root, aoci.CodeFile)
	text := aocitest.CallTool(w.t, w.session, aoci.UpdateTool, arguments)
	assert.Equal(w.t, before, gittest.Read(w.t, w.repo.Root, aoci.CodeFile))
	answer := aoci.ParseOutcome(text, aoci.MostEntriesInAnUpdate)
	require.False(w.t, answer.Applied, text)
	return answer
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

		assert.Equal(t, got.Maintenance, w.maintain().Maintenance)

		batch := got.Update(aocitest.Placeholder)
		assert.Equal(t, outcome{"applied", 2, true}, w.update(batch))
		assert.Equal(t, outcome{"applied", 0, true}, w.update(batch), "sent twice")
	})
}

func TestOneBadEntryRefusesItsWholeBatch(t *testing.T) {
	agreement(t, func(t *testing.T, program aoci.Program) {
		bad := []string{"Here is the entry.", line("other.go", "Item"), line("b.go", strings.Repeat("x", 161))}
		if isReal(program) {
			bad = append(bad,
				"b.go[QQ5T]: F:Letters that are not in the dictionary | R:- | A:- | S:-",
				"b.go[CG5T]: F:Offers too much | R:- | A:a,b,c,d,e,f,g | S:-",
				"b.go[CG3T]: F:Warns too long for its importance | R:- | A:- | S:"+strings.Repeat("x", 51))
		}
		w := newWriter(t, program)
		w.save("src/a.go", "package a\n")
		w.save("src/b.go", "package b\n")
		work := w.maintain()
		for _, entry := range bad {
			answer := w.refused(work.Update(func(c aocitest.Candidate) string {
				if c.Path == "src/b.go" {
					return entry
				}
				return aocitest.Placeholder(c)
			}))
			require.Len(t, answer.Refused, 1, entry)
			assert.NotEmpty(t, answer.Refused[1], entry)
		}
		assert.Len(t, w.refused(w.byPath(strings.Repeat("x", 161), "src/a.go", "src/b.go")).Refused, 2)

		half := work.Maintenance
		half.Candidates = half.Candidates[:1]
		assert.True(t, w.refused(half.Update(aocitest.Placeholder)).Conflict)

		late := []object{work.Update(aocitest.Placeholder), w.byPath("Item", "src/a.go", "src/b.go")}
		w.save("src/b.go", "package later\n")
		for _, update := range late {
			answer := w.refused(update)
			assert.True(t, answer.Conflict)
			assert.Empty(t, answer.Refused, "only the cause names the file")
			assert.ErrorContains(t, answer.Problem, "code:src/b.go")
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
		assert.Equal(t, "blocked", got.Result)
		assert.Empty(t, got.Candidates)
		assert.Empty(t, got.Instructions)

		first := w.byPath("First", "src/a.go", "README.md")
		assert.Equal(t, outcome{"applied", 2, false}, w.update(first))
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

		assert.True(t, w.refused(first).Conflict, "an old update cannot be sent again")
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
			assert.NotEmpty(t, w.refused(batch).Refused[0], "a name with brackets")
			assert.Equal(t, []string{"[id].ts", "empty.txt", "logo.png", "rows.txt"}, verdict(t, w.repo).CodeDrift.Missing)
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
		assert.True(t, w.refused(cut).Conflict, "another write in between blocks it for good")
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
