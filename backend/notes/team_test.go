package notes

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/lists"
	"aocitray/backend/store"
)

func TestTheSameNoteOnTwoBranchesMergesAsOne(t *testing.T) {
	r := newRig(t, store.NotesTeam)
	content := Content{Title: "Cents", Files: []string{"src/cart.go"}}
	gittest.Git(t, r.root, "branch", "theirs")
	id := r.write(content)
	r.judge(id, true)
	gittest.Commit(t, r.root, "Ours")
	ours := strings.TrimSpace(gittest.Git(t, r.root, "rev-parse", "HEAD"))

	gittest.Git(t, r.root, "switch", "theirs")
	assert.Empty(t, r.titles(Query{}))
	r.judge(r.write(content), false)
	gittest.Commit(t, r.root, "Theirs")
	gittest.Git(t, r.root, "merge", "--no-edit", ours)

	clone := filepath.Join(t.TempDir(), "clone")
	gittest.Git(t, r.root, "clone", "--config", "core.autocrlf=true", ".", clone)
	teammate := rigAt(t, clone, store.NotesPrivate)
	found := teammate.find(Query{})
	assert.Empty(t, found.Skipped)
	require.Len(t, found.Notes, 1)
	assert.Equal(t, Refuted, found.Notes[0].Status)
	assert.Len(t, found.Notes[0].Verifications, 2)

	assert.Equal(t, Verified, teammate.judge(id, true).Status)
	assert.Empty(t, gittest.Git(t, clone, "status", "--porcelain"), "a private verdict stays out of the repository")
}

func TestAVerdictBeatsOneFromAClockThatRunsAhead(t *testing.T) {
	r := newRig(t, store.NotesTeam)
	id := r.write(Content{Title: "Cents"})
	future := time.Now().AddDate(1, 0, 0)
	ahead := record{Format: format, ID: id, Verdict: &verdict{Holds: true}, By: Author{Role: Agent}, At: future, Order: future.UnixMilli()}
	require.NoError(t, newTeamShelf(r.root).put(ahead))
	assert.Equal(t, Verified, r.status(id))
	assert.Equal(t, Refuted, r.judge(id, false).Status)
}

func TestADamagedFileIsSkippedAndNamedUntilItIsMended(t *testing.T) {
	r := newRig(t, store.NotesTeam)
	r.write(Content{Title: "Cents"})
	file := r.teamFiles()[0]
	whole := contentOf(t, file)
	r.write(Content{Title: "Other"})

	for text, code := range map[string]string{
		"": "note_file_damaged", "null": "note_file_damaged", whole[:40]: "note_file_damaged",
		strings.Repeat("[", 100_000):                 "note_file_damaged",
		whole + strings.Repeat(" ", maxRecordSize):   "note_file_damaged",
		strings.Replace(whole, "Cents", "Euros", 1):  "note_file_edited",
		strings.Replace(whole, "agent", "person", 1): "note_file_edited",
		`{"format": 2, "note": "other"}`:             "note_file_newer",
	} {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
		found := r.find(Query{})
		require.Len(t, found.Notes, 1, code)
		require.Len(t, found.Skipped, 1, code)
		assert.Equal(t, file, found.Skipped[0].File)
		assert.Equal(t, code, found.Skipped[0].Cause.Code)
	}
	require.NoError(t, os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(whole, "\n", " \r\n")), 0o644))
	assert.Len(t, r.find(Query{}).Notes, 2)
	assert.Empty(t, r.find(Query{}).Skipped)
}

func TestARefutationThatCannotBeReadLeavesNothingVerified(t *testing.T) {
	r := newRig(t, store.NotesTeam)
	wrong := r.write(Content{Title: "Wrong"})
	resting := r.write(Content{Title: "Resting", Basis: []string{wrong}})
	r.judge(wrong, true)
	r.judge(resting, true)
	earlier := r.teamFiles()
	r.judge(wrong, false)
	refutation := lists.Without(r.teamFiles(), earlier)[0]

	require.NoError(t, os.WriteFile(refutation, []byte(`{"format": 2}`), 0o644))
	assert.Equal(t, []Trust{NeedsVerification, NeedsVerification}, []Trust{r.status(wrong), r.status(resting)})
	require.NoError(t, os.Remove(refutation))
	assert.Equal(t, []Trust{Verified, Verified}, []Trust{r.status(wrong), r.status(resting)})
}

func TestNothingIsWrittenThroughALinkedNotesFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making a link needs a privilege")
	}
	r := newRig(t, store.NotesTeam)
	elsewhere := t.TempDir()
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(r.root, filepath.Dir(store.TeamNotesFolder))))
	_, err := r.Publish(t.Context(), Content{Title: "t", Summary: "s"}, Agent)
	assert.Equal(t, "notes_folder_unfit", fault.Code(err))
	assert.Empty(t, filesIn(t, elsewhere))
	assert.Len(t, r.find(Query{}).Skipped, 1)
}

func TestImportingTwiceChangesNothing(t *testing.T) {
	from := newRig(t, store.NotesPrivate)
	private := from.write(Content{Title: "Mine"})
	from.project.Notes = store.NotesTeam
	shared := from.write(Content{Title: "Ours", Files: []string{"src/cart.go"}, Basis: []string{private}})
	from.judge(shared, true)
	document, err := from.Export()
	require.NoError(t, err)

	to := newRig(t, store.NotesTeam)
	imported, err := to.Import(bytes.NewReader(document))
	require.NoError(t, err)
	assert.Equal(t, Imported{Notes: 2, Verifications: 1, Skipped: []Skipped{}}, imported)
	assert.Equal(t, from.find(Query{}), to.find(Query{}))
	assert.Len(t, to.privateFiles(), 1)

	asSavedOnWindows := "\ufeff" + strings.ReplaceAll(string(document), "\n", "\r\n")
	imported, err = to.restarted().Import(strings.NewReader(asSavedOnWindows))
	require.NoError(t, err)
	assert.Equal(t, Imported{Skipped: []Skipped{}}, imported)
	again, err := to.Export()
	require.NoError(t, err)
	assert.Equal(t, string(document), string(again))

	for _, unfit := range []string{"", "{}", "[]", string(document[:50])} {
		_, err := to.Import(strings.NewReader(unfit))
		assert.Equal(t, "notes_import_unfit", fault.Code(err))
	}
}

func TestAnImportIsMaskedAndKeepsItsLinks(t *testing.T) {
	published := func(content Content) *record {
		return &record{Format: format, ID: content.id(), Note: &content, By: Author{Role: Person}, Order: 1}
	}
	leaky := published(Content{Kind: HowTo, Title: "Log in", Summary: "postgres://app:Zx81kQw7Lm3p@db/shop"})
	resting := published(Content{Kind: HowTo, Title: "Resting", Summary: "s", Basis: []string{leaky.ID}})
	refutation := &record{Format: format, ID: leaky.ID, Verdict: &verdict{Evidence: "no"}, By: Author{Role: Person}, Order: 2}
	document, err := encode(export[*record]{Format: format, Private: []*record{refutation, resting, {}, leaky}})
	require.NoError(t, err)

	r := newRig(t, store.NotesPrivate)
	for _, wanted := range []int{2, 0} {
		imported, err := r.Import(bytes.NewReader(document))
		require.NoError(t, err)
		assert.Equal(t, wanted, imported.Notes)
		require.Len(t, imported.Skipped, 1)
		assert.Equal(t, "private[2]", imported.Skipped[0].File)
	}
	assert.NotContains(t, contentOf(t, r.privateFiles()...), "Zx81kQw7Lm3p")
	assert.Equal(t, []string{"Resting"}, r.restarted().titles(Query{Status: NeedsVerification}))
}
