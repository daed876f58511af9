// Package agents writes the snippets with which a person connects an agent other than DSH to the
// gateway. We never open those agents' files: the person pastes the snippet.
//
// Each snippet is configuration and not a command, because no one way of quoting a path holds in
// cmd, PowerShell and bash alike.
package agents

import (
	"fmt"
	"strings"

	"aocitray/backend/platform/plainjson"
)

// Launch says how the gateway is started.
type Launch struct {
	Program string
	// Env is named in each snippet, since some agents pass on little of their own environment.
	Env map[string]string
	// ToolSeconds is how long a tool may take.
	ToolSeconds int
}

// Snippet is what to paste for one agent.
type Snippet struct {
	// ID is for scripts, and Name for people.
	ID   string `json:"id"`
	Name string `json:"name"`
	// File is where the agent keeps the servers for all of a person's projects. "~" is the home folder.
	File string `json:"file"`
	Text string `json:"text"`
}

const serverName = "aoci-tray"

// Snippets gives one for each agent that we know.
func Snippets(launch Launch) []Snippet {
	return []Snippet{
		{ID: "claude-code", Name: "Claude Code", File: "~/.claude.json", Text: asMCPServers(launch)},
		{ID: "codex", Name: "Codex", File: "~/.codex/config.toml", Text: forCodex(launch)},
		{ID: "cursor", Name: "Cursor", File: "~/.cursor/mcp.json", Text: asMCPServers(launch)},
		{ID: "opencode", Name: "OpenCode", File: "~/.config/opencode/opencode.json", Text: forOpenCode(launch)},
	}
}

type object = map[string]any

func asMCPServers(launch Launch) string {
	server := object{"type": "stdio", "command": launch.Program, "args": []string{"mcp"}, "env": launch.Env}
	return asJSON(object{"mcpServers": object{serverName: server}})
}

// forOpenCode has the shape of OpenCode 1, which OpenCode 2 also reads.
func forOpenCode(launch Launch) string {
	server := object{"type": "local", "command": []string{launch.Program, "mcp"}, "environment": launch.Env}
	return asJSON(object{"mcp": object{serverName: server}})
}

// forCodex is TOML, which reads a JSON string as the same text. Left to itself, Codex gives a
// server 10 seconds to start and a tool 60, and a large project's check takes longer.
func forCodex(launch Launch) string {
	lines := []string{
		"[mcp_servers." + serverName + "]",
		"command = " + asJSON(launch.Program),
		`args = ["mcp"]`,
		"startup_timeout_sec = 30",
		fmt.Sprintf("tool_timeout_sec = %d", launch.ToolSeconds),
	}
	for name, value := range launch.Env {
		lines = append(lines, "env."+name+" = "+asJSON(value))
	}
	return strings.Join(lines, "\n")
}

func asJSON(value any) string {
	text, _ := plainjson.Indented(value) // Strings, lists and maps always encode.
	return text
}
