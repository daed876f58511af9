package cli_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
)

func TestACommandSaysThatItSetADamagedFileAside(t *testing.T) {
	m := traytest.New(t, aocitest.StandIn(t))
	for _, name := range []string{"settings.json", "projects.json"} {
		gittest.Write(t, m.DataDir, name, `{"format": 1,}`)
		result := m.Run("status", "--json")
		assert.Contains(t, result.Stderr, name+".damaged-")
		assert.True(t, json.Valid([]byte(result.Stdout)))
	}
}

// The plugin's own tests need DSH, and would show only that a text is missing.
func TestTheHiddenCommandsAnswerAsOurPluginCallsThem(t *testing.T) {
	program := aocitest.StandIn(t)
	m := traytest.New(t, program).WithAoci()
	p := m.Attach(aocitest.Indexed(t, program, "shop"))

	assert.Contains(t, m.Must("bridge", "brief", "--", p.Root), "shop")

	turn := m.Typing(`{"conversation": "one"}`)
	assert.Empty(t, turn.Must("bridge", "turn", "--", p.Root))
	for i := range m.Settings().DSH.TellChangesOver + 1 {
		gittest.Write(t, p.Root, fmt.Sprintf("added%d.go", i), "package shop\n")
	}
	assert.Contains(t, turn.Must("bridge", "turn", "--", p.Root), "added0.go")
	m.Typing("not JSON").Exits(2, "bridge", "turn", "--", p.Root)

	m.Must("set", p.Slug, "notes=private", "note_commands=on")
	m.Typing(`{"failed": "make", "output": "no rule", "worked": "make all"}`).Must("notes", "keep-commands", "--", p.Slug)
	assert.Contains(t, m.Must("notes", "list", p.Slug), "make")
}
