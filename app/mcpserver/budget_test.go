package mcpserver

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci"
)

// The shared row may cost an eighth of ten direct rows, which leaves a quarter of one row for
// all that we add. The smallest list that aoci sends, in Chinese, takes about 23,000 bytes.
func TestWhatWeAddToEveryRequestFitsTheBudget(t *testing.T) {
	bare := &mcp.Tool{InputSchema: map[string]any{"type": "object"}}
	added := len(aoci.ToolNames()) * (sizeInRequest(withProject(bare)) - sizeInRequest(bare))
	for name, own := range ownTools {
		if !slices.Contains(noteTools, name) {
			added += sizeInRequest(withProject(own.describe()))
		}
	}
	assert.LessOrEqual(t, added, 23000/4)
}

// These are listed only for those who ask for notes, so they have a budget of their own.
var noteTools = []string{"note_publish", "note_search", "note_verify"}

func TestTheNoteToolsTakeUnder2KB(t *testing.T) {
	total := 0
	for _, name := range noteTools {
		total += sizeInRequest(withProject(ownTools[name].describe()))
	}
	assert.Less(t, total, 2000)
}

func sizeInRequest(tool *mcp.Tool) int {
	text, _ := json.Marshal(map[string]any{"type": "function", "function": map[string]any{
		"name": inDSH + tool.Name, "description": tool.Description, "parameters": tool.InputSchema,
	}})
	return len(text)
}
