package dshtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestTheScriptedModelDrivesTheRealDSH(t *testing.T) {
	machinetest.Isolate(t)
	root := gittest.New(t, "demo", gittest.Sample())
	model := NewModel(t, Steps(Call("read", map[string]any{"file_path": "README.md"}), Say("finished")))

	result := Headless(t, root, "look around")

	require.Equal(t, Result{Stdout: "finished\n"}, result)
	last := model.Last()
	assert.Contains(t, last.Text("user"), "look around")
	assert.Equal(t, "read", last.LastResult().Tool)
	assert.Contains(t, last.LastResult().Text, "# Sample")
	assert.Greater(t, last.SchemaBytes(""), last.SchemaBytes("read"))
	assert.Equal(t, Version+"\n", Run(t, root, "--version").Stdout)
}
