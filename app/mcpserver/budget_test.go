package mcpserver

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci"
)

// The shared row may cost an eighth of ten direct rows, which leaves a quarter of one row for
// all that we add. The smallest list that aoci sends, in Chinese, takes about 23,000 bytes.
func TestWhatWeAddToEveryRequestFitsTheBudget(t *testing.T) {
	size := func(tool *mcp.Tool) int {
		text, _ := json.Marshal(map[string]any{"type": "function", "function": map[string]any{
			"name": inDSH + tool.Name, "description": tool.Description, "parameters": tool.InputSchema,
		}})
		return len(text)
	}
	bare := &mcp.Tool{InputSchema: map[string]any{"type": "object"}}
	added := len(aoci.ToolNames()) * (size(withProject(bare)) - size(bare))
	for _, own := range ownTools {
		added += size(withProject(own.describe()))
	}
	assert.LessOrEqual(t, added, 23000/4)
}
