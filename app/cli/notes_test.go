package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/notes"
	"aocitray/backend/store"
)

func TestAnExportBringsADeletedNoteBackAndReplacesNoOtherFile(t *testing.T) {
	t.Setenv("AOCI_TRAY_HOME", t.TempDir())
	data := store.Open(store.DefaultDir())
	p := store.Project{Slug: "shop", Root: gittest.New(t, "shop", map[string]string{"mine.json": "{}"}), Notes: store.NotesPrivate}
	require.NoError(t, data.Projects.Update(func(projects *store.Projects) { projects.Items = []store.Project{p} }))
	book := notes.New(data).Of(p)
	note, err := book.Publish(t.Context(), notes.Content{Title: "Cents", Summary: "Never floats"}, notes.Person)
	require.NoError(t, err)
	run := func(command, argument string) int { return Main([]string{"notes", command, "shop", argument}) }

	assert.Equal(t, exitFailed, run("export", filepath.Join(p.Root, "mine.json")))
	assert.Equal(t, "{}", gittest.Read(t, p.Root, "mine.json"))

	export := filepath.Join(t.TempDir(), "notes.json")
	require.Equal(t, exitDone, run("export", export))
	require.Equal(t, exitDone, run("export", export))
	require.Equal(t, exitDone, run("delete", note.ID))
	assert.Equal(t, exitFailed, run("delete", note.ID))
	require.Equal(t, exitDone, run("import", export))
	found, err := book.Search(t.Context(), notes.Query{})
	require.NoError(t, err)
	assert.Equal(t, []notes.Note{note}, found.Notes)
}
