package mcpserver

import (
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/gateway"
)

// ProjectArgument is the one argument that every tool gains.
const ProjectArgument = "project"

// withProject returns a copy of the tool that requires the project.
func withProject(tool *mcp.Tool) *mcp.Tool {
	schema := map[string]any{}
	text, _ := json.Marshal(tool.InputSchema)
	_ = json.Unmarshal(text, &schema)
	properties, _ := schema["properties"].(map[string]any)
	if properties == nil {
		properties = map[string]any{}
	}
	// This is sent once a tool in every model request, so every word counts.
	properties[ProjectArgument] = map[string]any{"type": "string", "description": "Absolute path in the project, or its slug"}
	required, _ := schema["required"].([]any)
	schema["properties"], schema["required"] = properties, append(required, ProjectArgument)
	changed := *tool
	changed.InputSchema = schema
	return &changed
}

func takeProject(arguments gateway.Arguments) (name string, rest gateway.Arguments) {
	_ = json.Unmarshal(arguments[ProjectArgument], &name)
	rest = maps.Clone(arguments)
	delete(rest, ProjectArgument)
	return name, rest
}

func parseArguments(tool string, text json.RawMessage) (arguments gateway.Arguments, err error) {
	if len(text) > 0 {
		if err := json.Unmarshal(text, &arguments); err != nil {
			return nil, fault.Wrap(err, "gateway_arguments", "tool", tool)
		}
	}
	return arguments, nil
}
