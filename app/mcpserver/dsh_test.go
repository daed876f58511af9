package mcpserver

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
)

const inDSH = "mcp__aoci-tray__"

// buildIndex is a model that answers aoci's batches until none is left.
func buildIndex(project string, thenCheck bool) dshtest.Script {
	return func(r dshtest.Request) dshtest.Step {
		last := r.LastResult()
		switch strings.TrimPrefix(last.Tool, inDSH) {
		case "aoci_check":
			return dshtest.Say(last.Text)
		case "aoci_maintain":
			m, _ := aocitest.ParseMaintenance(last.Text)
			if batch := m.Update(aocitest.Placeholder); batch != nil && r.Turn < 20 {
				batch["project"] = project
				return dshtest.Call(inDSH+"aoci_update_entry", batch)
			}
			if !thenCheck {
				return dshtest.Say(last.Text)
			}
			return dshtest.Call(inDSH+"aoci_check", map[string]any{"project": project})
		}
		return dshtest.Call(inDSH+"aoci_maintain", map[string]any{"project": project})
	}
}

func TestAttachingAndDetachingNeedNoRestart(t *testing.T) {
	b := build(t, aocitest.StandIn(t))
	t.Setenv(rows.OriginVariable, "cordis.patch.yml")
	session, shop := b.connect(), aocitest.Indexed(t, b.Aoci, "shop")
	search := func() string {
		return aoci.Text(callTool(t, session.ClientSession, "aoci_search", map[string]any{"project": shop, "keyword": "a.go"}))
	}
	assert.Contains(t, search(), "[gateway_not_attached]")
	b.attach(shop)
	assert.Contains(t, search(), "src/a.go")
	require.Eventually(t, func() bool {
		marks, _ := filepath.Glob(b.Store.Path("dsh-use", "*.call.shop"))
		return len(marks) == 1
	}, patience, glance)
	b.Must("detach", "shop")
	assert.Contains(t, search(), "[gateway_not_attached]")
}

func TestTheRealDSHBuildsTwoWholeIndexesThroughOneRow(t *testing.T) {
	dshtest.Need(t)
	b := build(t, aocitest.Program(t))
	shop, blog := b.unbuilt("shop", 45), b.unbuilt("blog", 25)

	model := dshtest.NewModel(t, buildIndex(shop, true))
	result := dshtest.Headless(t, shop, "Build the index.")
	var verdict engine.AgentReport
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &verdict), "%+v", result)
	assert.EqualValues(t, "aligned", verdict.State)
	assert.Equal(t, model.Last().ToolsWith("mcp__"), model.Last().ToolsWith(inDSH))
	assert.Equal(t, verdict.Files, b.awaitAligned("shop"))

	// This conversation ends with no check, and DSH ends the gateway at once.
	dshtest.NewModel(t, buildIndex("blog", false))
	assert.True(t, maintenance(t, dshtest.Headless(t, blog, "Build the index.").Stdout).Aligned)
	assert.GreaterOrEqual(t, b.awaitAligned("blog"), 25)

	for root, counts := range map[string][2]int{shop: {45, 0}, blog: {0, 25}} {
		index := gittest.Read(t, root, aoci.CodeFile)
		assert.Equal(t, counts, [2]int{strings.Count(index, "\nshop0"), strings.Count(index, "\nblog0")})
	}
}
