package index

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/digest"
)

// A second branch, a merge or a restore can bring back an entry that was removed. When it is removed
// again, aoci writes the index and the baseline, but then fails with this code, because its log has
// that removal already. It leaves a receipt that nothing of its own will close.
const unloggedRemoval = "remove_ledger_completion_failed"

// excuseUnloggedRemoval turns that failure into the success that it is. It needs the gate's lock.
func (f Files) excuseUnloggedRemoval(result *mcp.CallToolResult) *mcp.CallToolResult {
	if !result.IsError || !strings.Contains(aoci.Text(result), unloggedRemoval) || !f.closeFinishedRemoval() {
		return result
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "The entry was removed."}}}
}

// closeFinishedRemoval deletes a removal's receipt, if both files are exactly as it wants them to be.
func (f Files) closeFinishedRemoval() (closed bool) {
	for _, name := range f.matching(".aoci/transactions/remove-*.json") {
		var receipt struct {
			Volume       string `json:"volume_path"`
			VolumeHash   string `json:"post_index_sha256"`
			BaselineHash string `json:"baseline_post_sha256"`
		}
		if f.decode(name, &receipt) != nil || receipt.Volume != aoci.CodeFile && receipt.Volume != aoci.DatabaseFile {
			continue
		}
		if digest.Matches(f.Path(receipt.Volume), receipt.VolumeHash) && digest.Matches(f.Path(aoci.BaselineFile), receipt.BaselineHash) {
			return f.Remove(name) == nil
		}
	}
	return false
}
