package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/notes"
	"aocitray/backend/store"
)

func TestTheNoteToolsAreListedOnlyWhileAProjectHasNotes(t *testing.T) {
	for _, name := range noteTools {
		isListed := ownTools[name].listed
		assert.False(t, isListed(nil, []store.Project{{}, {Notes: store.NotesOff}}), name)
		assert.True(t, isListed(nil, []store.Project{{}, {Notes: store.NotesPrivate}}), name)
	}
}

func TestAnAgentPublishesFindsAndRefutesNotes(t *testing.T) {
	s := serve(t, nil)
	root := gittest.New(t, "shop", map[string]string{"src/tax.go": "package src\n\nfunc AddTax() {}\n"})
	s.attach(t, "shop", root)
	s.attach(t, "plain", gittest.New(t, "plain", gittest.Sample()))
	require.NoError(t, s.store.UpdateProject("shop", func(p *store.Project) { p.Notes = store.NotesTeam }))
	session := s.connect(t, nil)
	require.Eventually(t, func() bool { return listed(t, session)["note_verify"] != nil }, time.Minute, 50*time.Millisecond)
	text := func(tool string, arguments map[string]any) string {
		if arguments["project"] == nil {
			arguments["project"] = "shop"
		}
		return callTool(t, session, tool, arguments).Content[0].(*mcp.TextContent).Text
	}
	publish := func(arguments map[string]any) string {
		var answer struct{ ID, Status string }
		said := text("note_publish", arguments)
		require.NoError(t, json.Unmarshal([]byte(said), &answer), said)
		assert.Equal(t, "proposed", answer.Status)
		return answer.ID
	}

	cents := publish(map[string]any{"title": "Tax is in cents", "summary": "Never floats", "body": "BODY", "files": []string{"src/tax.go"}})
	resting := publish(map[string]any{"title": "Round last", "summary": "s", "body": "", "basis": []string{cents}})
	short := `{"id":"` + cents + `","title":"Tax is in cents","summary":"Never floats","status":"proposed"}`
	assert.JSONEq(t, `{"caution":"`+notes.Caution+`","notes":[`+short+`]}`, text("note_search", map[string]any{"query": "cent"}))
	assert.Contains(t, text("note_search", map[string]any{"query": cents, "include_body": true}), `"body":"BODY"`)

	found := text("repo_search", map[string]any{"query": "tax cents"})
	assert.Equal(t, []string{"src/tax.go"}, foundPaths(t, found), "a team note is no search result")
	assert.Contains(t, found, `"notes":[`+short+`]`)
	assert.Contains(t, found, notes.Caution)
	gittest.Write(t, root, "src/tax.go", "package src\n\nfunc AddTax(rate int) {}\n")
	assert.Contains(t, text("repo_search", map[string]any{"query": "tax"}), `"status":"stale"`)

	refuted := text("note_verify", map[string]any{"id": cents, "verdict": false, "evidence": "It is a float"})
	assert.JSONEq(t, `{"status":"refuted","invalidated":["`+resting+`"]}`, refuted)
	assert.NotContains(t, text("repo_search", map[string]any{"query": "tax"}), "otes")
	assert.Contains(t, text("note_search", map[string]any{"project": "plain", "query": "cent"}), "[notes_off]")

	for i := range 4 {
		publish(map[string]any{"title": fmt.Sprint("库存", i), "summary": "s", "body": strings.Repeat("库", 8000)})
	}
	gittest.Write(t, root, store.TeamNotesFolder+"/broken.json", "<<<<<<<")
	long := text("note_search", map[string]any{"query": "库存", "include_body": true})
	assert.Less(t, len(long), 50_000)
	assert.Contains(t, long, `"more":3`)
	assert.Contains(t, long, "broken.json")
}
