package agents

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPathStaysOneTextInEachAgentsFormat(t *testing.T) {
	texts := map[string]string{}
	for _, snippet := range Snippets(Launch{
		Program: `C:\Users\张 O'Neil & "Co"\tray.exe`, Env: map[string]string{"AOCI_TRAY_HOME": `D:\new`}, ToolSeconds: 120,
	}) {
		texts[snippet.ID] = snippet.Text
	}
	const program, env = `"C:\\Users\\张 O'Neil & \"Co\"\\tray.exe"`, `{"AOCI_TRAY_HOME": "D:\\new"}`

	mcpServers := `{"mcpServers": {"aoci-tray": {"type": "stdio", "command": ` + program + `, "args": ["mcp"], "env": ` + env + `}}}`
	assert.JSONEq(t, mcpServers, texts["claude-code"])
	assert.JSONEq(t, mcpServers, texts["cursor"])
	assert.JSONEq(t, `{"mcp": {"aoci-tray": {"type": "local", "command": [`+program+`, "mcp"], "environment": `+env+`}}}`, texts["opencode"])
	assert.Equal(t, `[mcp_servers.aoci-tray]
command = `+program+`
args = ["mcp"]
startup_timeout_sec = 30
tool_timeout_sec = 120
env.AOCI_TRAY_HOME = "D:\\new"`, texts["codex"])
}
