package mcpserver

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/gateway"
)

// ProjectArgument is the one argument that every tool gains.
const ProjectArgument = "project"

// withProject returns a copy of the tool that requires the project.
func withProject(tool *mcp.Tool) *mcp.Tool {
	schema := schemaOf(tool)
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

// withOptionalProject returns a copy of a tool from withProject that does not require it.
func withOptionalProject(tool *mcp.Tool) *mcp.Tool {
	schema := schemaOf(tool)
	properties, _ := schema["properties"].(map[string]any)
	properties[ProjectArgument] = map[string]any{"type": "string", "description": "Only for another project or worktree: its absolute path"}
	required, _ := schema["required"].([]any)
	schema["required"] = slices.DeleteFunc(required, func(name any) bool { return name == ProjectArgument })
	changed := *tool
	changed.InputSchema = schema
	return &changed
}

// schemaOf returns a copy of a tool's schema.
func schemaOf(tool *mcp.Tool) map[string]any {
	schema := map[string]any{}
	text, _ := json.Marshal(tool.InputSchema)
	_ = json.Unmarshal(text, &schema)
	return schema
}

// spareTheProject lists the project as optional to a client that has shown where it works.
func (s *Server) spareTheProject(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*mcp.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		caller, _ := request.GetSession().(*mcp.ServerSession)
		if _, unknown := s.Gateway.Route(ctx, "", caller); unknown == nil {
			for i, tool := range list.Tools {
				list.Tools[i] = withOptionalProject(tool)
			}
		}
		return list, nil
	}
}

// takeProject gives "" for a project that was left out. One that is no text must not pass for that.
func takeProject(arguments gateway.Arguments) (name string, rest gateway.Arguments, err error) {
	if given, isGiven := arguments[ProjectArgument]; isGiven && json.Unmarshal(given, &name) != nil {
		return "", nil, fault.New("gateway_project_needed")
	}
	rest = maps.Clone(arguments)
	delete(rest, ProjectArgument)
	return name, rest, nil
}

func parseArguments(tool string, text json.RawMessage) (arguments gateway.Arguments, err error) {
	if len(text) > 0 {
		if err := json.Unmarshal(text, &arguments); err != nil {
			return nil, fault.Wrap(err, "gateway_arguments", "tool", tool)
		}
	}
	return arguments, nil
}
