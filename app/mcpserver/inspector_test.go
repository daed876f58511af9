package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/proc"
)

// The Inspector is a client that shares no code with us. It is given the snippet that people copy.
func TestTheOfficialInspectorUsesTheGatewayThroughASnippet(t *testing.T) {
	inspector := os.Getenv("MCP_INSPECTOR")
	if inspector == "" {
		t.Skip("set MCP_INSPECTOR to the mcp-inspector program of the npm package @modelcontextprotocol/inspector")
	}
	b := build(t, aocitest.Program(t))
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "商店 shop"))
	b.Must("set", shop, "notes=private")
	tree := filepath.Join(filepath.Dir(shop), "tree")
	gittest.Git(t, shop, "worktree", "add", "--quiet", tree)
	gittest.Write(t, tree, "src/zebra.go", "package src\n\nfunc Zebra() {}\n")
	elsewhere := t.TempDir()

	inspect := func(folder, root string, args ...string) []byte {
		var snippet map[string]map[string]map[string]any
		require.NoError(t, json.Unmarshal([]byte(b.Must("agents", "claude-code")), &snippet))
		if root != "" {
			snippet["mcpServers"]["aoci-tray"]["roots"] = []any{map[string]string{"uri": fileURL(root)}}
		}
		config, err := json.Marshal(snippet)
		require.NoError(t, err)
		gittest.Write(t, elsewhere, "servers.json", string(config))
		command := proc.Command(inspector, "--cli", "--config", filepath.Join(elsewhere, "servers.json"), "--server", "aoci-tray")
		command.Args = append(command.Args, args...)
		command.Env = append(command.Environ(), "MCP_INSPECTOR_SECRET_STORE=memory")
		command.Dir, command.Stderr = folder, os.Stderr
		answer, err := command.Output()
		require.NoError(t, err, "%s", answer)
		return answer
	}
	call := func(folder, root, tool, argument string) string {
		var result mcp.CallToolResult
		answer := inspect(folder, root, "--method", "tools/call", "--tool-name", tool, "--tool-arg", argument)
		require.NoError(t, json.Unmarshal(answer, &result))
		return aoci.Text(&result)
	}

	// --strict fails on a schema that some clients could not take.
	assert.Contains(t, string(inspect(shop, "", "--method", "tools/list", "--strict")), "Only for another project")
	assert.Contains(t, call(shop, "", "aoci_search", "keyword=Sample"), "a.go[")
	assert.Contains(t, call(elsewhere, tree, "repo_search", "query=Zebra"), "src/zebra.go")
	assert.Contains(t, call(elsewhere, "", "aoci_check", "project="+shop), `"state":"aligned"`)
}
