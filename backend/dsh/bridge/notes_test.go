package bridge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/notes"
	"aocitray/backend/store"
)

func TestAConversationLeavesATeamNoteAndAPrivateDraftAndNoDrift(t *testing.T) {
	tray := dshtest.NewTray(t)
	p := tray.Attach(aocitest.Indexed(t, tray.Aoci, "demo"))
	tray.Must("set", p.Slug, "notes=team", "note_commands=on")
	bash := func(command string) dshtest.Step {
		return dshtest.Call("bash", args{"command": command, "description": "Run it"})
	}

	converse(t, p.Root, []dshtest.Step{
		bash("DB_PASSWORD=Zx81kQw7Lm3p git rev-parse --verify nothing"),
		bash("DB_PASSWORD=Zx81kQw7Lm3p git rev-parse --verify HEAD"),
		dshtest.Call(shared+"note_publish", args{"project": p.Slug, "title": "Cents", "summary": "s", "body": "b", "files": []string{"src/a.go"}}),
	})

	var found notes.Found
	require.Eventually(t, func() bool {
		found = traytest.JSON[notes.Found](tray, 0, "notes", "list", p.Slug)
		return len(found.Notes) == 2
	}, time.Minute, 200*time.Millisecond)
	published, draft := found.Notes[0], found.Notes[1]
	assert.True(t, published.Team)
	assert.Equal(t, notes.Draft, draft.Status)
	assert.False(t, draft.Team)
	assert.Contains(t, draft.Body, "[exit code: 128]\n\n$ DB_PASSWORD=••• git rev-parse --verify HEAD")
	assert.NotContains(t, draft.Title+draft.Summary+draft.Body, "Zx81kQw7Lm3p")

	// Must fails on any state that needs attention.
	tray.Must("check", p.Slug)
	tray.Must("save", p.Slug)
	assert.Contains(t, gittest.Git(t, p.Root, "ls-tree", "-r", "--name-only", "HEAD"), store.TeamNotesFolder+"/"+published.ID)
	tray.Must("check", p.Slug)
}
