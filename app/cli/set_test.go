package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func TestSetStoresAllOfItsKeysOrNone(t *testing.T) {
	t.Setenv("DSH_HOME", t.TempDir())
	t.Setenv("AOCI_TRAY_HOME", t.TempDir())
	data := store.Open(store.DefaultDir())
	require.NoError(t, data.Projects.Update(func(projects *store.Projects) {
		projects.Items = []store.Project{{Slug: "shop", Root: t.TempDir(), Paused: true}}
	}))

	for _, wrong := range []string{"notes=all", "notes=", "notes", "colour=red", "note_commands=1", "auto_update=on", "monthly_tokens=-1", "monthly_tokens=1e6"} {
		assert.Equal(t, exitUsage, Main([]string{"set", "shop", "notes=private", wrong}), wrong)
	}
	p, err := data.Project("shop")
	require.NoError(t, err)
	assert.False(t, p.NotesOn())

	assert.Equal(t, exitDone, Main([]string{"set", "shop", "notes=team", "note_commands=on"}))
	p, err = data.Project("shop")
	require.NoError(t, err)
	assert.Equal(t, store.NotesTeam, p.Notes)
	assert.True(t, p.NoteCommands)
}
