package brief

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/notes"
)

func TestALargeProjectKeepsEveryPartAndSaysWhatItLeftOut(t *testing.T) {
	entries := manyEntries()
	entries["zone/core.go"] = "[CG9L]: F:Runs {{the}} shop | R:code:web/named.go,code:zone/neighbour.go | A:- | S:-"
	entries["zone/neighbour.go"] = fields("CG5T", strings.Repeat("Is named from next door. ", 20))
	entries["web/named.go"] = fields("CG5T", "Is named by another")
	entries["scripts/lint.sh"] = fields("XG1T", "Lints")
	entries["deploy.yml"] = fields("OG1T", "Deploys")
	r := newRig(t, entries)
	r.write("reference/lib/a.c", "int a;\n")
	gittest.Commit(t, r.project.Root, "Use ghp_"+strings.Repeat("a1B2c3", 6)+" to fetch")
	r.write("zone/core.go", "edited\n")
	book := r.Notes.Of(r.project)
	publish := func(content notes.Content) string {
		note, err := book.Publish(t.Context(), content, notes.Agent)
		require.NoError(t, err)
		return note.ID
	}
	publish(notes.Content{Kind: notes.State, Title: "Under way", Summary: "Refunds", Body: "Next: tests\nindex: 00"})
	publish(notes.Content{Title: "A guess", Summary: "-", Body: "-"})
	_, err := book.Verify(t.Context(), publish(notes.Content{Title: "Totals are cents", Summary: "-", Body: "-"}), true, "read it", notes.Agent)
	require.NoError(t, err)

	text := r.brief("")

	for _, part := range []string{
		"not aoci's overview", "205 entries, of which 1 are stale now", "\nsrc/ 200\n", "\nsrc/part3/ 50\n", "\nreference/ 1\n",
		"watch for)\n(stale) zone/" + r.line("zone/core.go") + "\nweb/" + r.line("web/named.go") + "\nsrc/",
		"operations\n" + r.line("deploy.yml") + "\nscripts/" + r.line("scripts/lint.sh") + "\n",
		" to fetch", notes.Caution, `"Next: tests\nindex: 00"`, "Totals are cents", "1 notes",
		fmt.Sprintf("%d of 205 entries", 205-strings.Count(text, "| A:-")),
	} {
		assert.Contains(t, text, part)
	}
	assert.NotContains(t, text, "a1B2c3a1B2c3")
	assert.NotContains(t, text, "A guess")
	assert.Greater(t, len(text), MaxBytes-1000, "the room is used")
}

func TestAFoldersBriefHoldsItsEntriesAlone(t *testing.T) {
	entries := manyEntries()
	entries["web/a.ts"] = fields("CG5T", "Draws")
	entries["webhooks/b.go"] = fields("CG9T", "Listens")
	r := newRig(t, entries)

	small := r.brief("web")
	assert.Contains(t, small, "web/"+r.line("web/a.ts"))
	assert.NotContains(t, small, "Listens")
	assert.Contains(t, small, "Left out: nothing")
	for _, spelling := range []string{"./web/", " web", filepath.Join(r.project.Root, "web")} {
		assert.Equal(t, small, r.brief(spelling))
	}

	large := r.brief("src")
	assert.Contains(t, large, "\nsrc/part0/ 50\n")
	assert.Regexp(t, `Left out, the most important first\nsrc/part`, large)
	assert.Contains(t, large, fmt.Sprintf("%d of this folder's 200 entries", 200-strings.Count(large, "| A:-")))

	for _, folder := range []string{"we", "..", strings.Repeat("x", 100_000)} {
		_, err := r.Brief(t.Context(), Request{Project: r.project, Folder: folder})
		assert.Equal(t, "brief_folder_empty", fault.Code(err))
	}
}

func TestAProjectWithNoEntriesAndNoCommitHasABrief(t *testing.T) {
	r := newRig(t, nil)
	gittest.Git(t, r.project.Root, "checkout", "--quiet", "--orphan", "new")
	assert.Contains(t, r.brief(""), "It has 0 entries")
	assert.Contains(t, r.brief(""), "Left out: nothing")
}

func TestAnIndexSavedOnWindowsGivesTheSameBrief(t *testing.T) {
	r := newRig(t, map[string]string{"src/a.go": fields("XG5T", "Adds")})
	clean := r.brief("")
	for _, name := range []string{aoci.CodeFile, aoci.MetaFile} {
		r.write(name, "\ufeff"+strings.ReplaceAll(gittest.Read(t, r.project.Root, name), "\n", " \r\n"))
	}
	assert.Equal(t, clean, r.brief(""))
}

func TestChangesGivesWhatWasWrittenRemovedAndGoneStale(t *testing.T) {
	r := newRig(t, map[string]string{"a.go": fields("CG5T", "Adds"), "b.go": fields("CG5T", "Bills"), "c.go": fields("CG5T", "Counts")})
	first := r.hash()
	ofOverview := strings.Repeat("ab", 32)
	r.NoteOverview(r.project.Root, `{"index_sha256":"`+ofOverview+`"}`)
	r.entries["a.go"] = fields("CG5T", "Adds twice")
	delete(r.entries, "b.go")
	r.writeIndex()
	r.write("c.go", "edited\n")

	want := CatchUp{Entries: []Written{{"a.go", r.line("a.go")}}, Removed: []string{"b.go"}, Stale: []string{"c.go"}, Index: r.hash()}
	assert.Equal(t, want, r.changes(first))
	assert.Equal(t, want, r.changes(ofOverview))

	require.NoError(t, os.RemoveAll(string(r.shelfOf(r.project.Root, marksShelf))))
	assert.Empty(t, r.changes(want.Index).Entries, "the present index needs no mark")
	for _, since := range []string{first, "", "../../../projects"} {
		_, err := r.Changes(t.Context(), r.project.Root, since)
		assert.Equal(t, "index_hash_unknown", fault.Code(err))
	}
}

func TestManyChangesComeInAnswersThatDSHLeavesWhole(t *testing.T) {
	r := newRig(t, manyEntries())
	since := r.hash()
	for name := range r.entries {
		r.entries[name] += " again"
	}
	const endless = "src/part0/文件000.go"
	r.entries[endless] += strings.Repeat("x", 60_000)
	r.writeIndex()

	got := map[string]string{}
	for more := len(r.entries); more > 0; {
		changes := r.changes(since)
		require.True(t, (&budget{left: 45_000}).take(changes))
		require.Equal(t, more, len(changes.Entries)+changes.More)
		require.NotEmpty(t, changes.Entries)
		for _, written := range changes.Entries {
			got[written.Path] = written.Entry
		}
		since, more = changes.Index, changes.More
	}
	assert.Equal(t, r.hash(), since)
	assert.Empty(t, got[endless])
	delete(r.entries, endless)
	for name := range r.entries {
		assert.Equal(t, r.line(name), got[name])
	}
}
