package gateway

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/usage"
)

func TestUseIsCountedAndAnUpdateIsMarkedFromItsFirstStepToItsLast(t *testing.T) {
	r := newRig(t, nil)
	project := r.indexed("shop")
	log := usage.Of(r.store, project)
	call := func(tool string, arguments map[string]any) string {
		request := Request{Project: project, Tool: tool}
		text, _ := json.Marshal(arguments)
		require.NoError(t, json.Unmarshal(text, &request.Arguments))
		result, err := r.Counted(request, func() (*mcp.CallToolResult, error) {
			if tool == "repo_search" {
				return &mcp.CallToolResult{}, nil
			}
			return r.Call(t.Context(), request)
		})
		require.NoError(t, err)
		return aoci.Text(result)
	}
	none := map[string]any{}

	call(overviewTool, none)
	call(overviewTool, map[string]any{"check_only": true})
	call(aoci.MaintainTool, none)
	call("repo_search", none)
	assert.False(t, log.Writing(), "there was nothing to write")

	gittest.Write(t, project.Root, "src/new.go", "package src\n")
	batch, err := aocitest.ParseMaintenance(call(aoci.MaintainTool, none))
	require.NoError(t, err)
	call("repo_search", none)
	assert.True(t, log.Writing(), "the agent is thinking")
	call(aoci.UpdateTool, batch.Update(aocitest.Placeholder))
	assert.False(t, log.Writing())

	r.Close()
	weeks, err := log.Weeks(1, time.Now(), r.runs(project))
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2, 1}, []int{weeks[0].Overviews, weeks[0].Searches, weeks[0].Updates})
}
