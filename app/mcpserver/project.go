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
	// This is sent once a tool in every model request, so every word counts.
	return withProjectArgument(tool, "Absolute path in the project, or its slug", true)
}

func withProjectArgument(tool *mcp.Tool, description string, isRequired bool) *mcp.Tool {
	properties := Properties(tool)
	properties[ProjectArgument] = map[string]any{"type": "string", "description": description}

	schema := schemaOf(tool)
	required, _ := schema["required"].([]any)
	required = slices.DeleteFunc(required, func(name any) bool { return name == ProjectArgument })
	if isRequired {
		required = append(required, ProjectArgument)
	}
	schema["properties"], schema["required"] = properties, required
	changed := *tool
	changed.InputSchema = schema
	return &changed
}

// schemaOf returns a copy of a tool's schema. Ours and aoci's have different Go types.
func schemaOf(tool *mcp.Tool) map[string]any {
	schema := map[string]any{}
	text, _ := json.Marshal(tool.InputSchema)
	_ = json.Unmarshal(text, &schema)
	return schema
}

// Properties returns a copy of the schemas of a tool's arguments, by name.
func Properties(tool *mcp.Tool) map[string]any {
	if properties, hasAny := schemaOf(tool)["properties"].(map[string]any); hasAny {
		return properties
	}
	return map[string]any{}
}

// makeProjectOptional lists the project as optional to a client that has shown where it works.
func (s *Server) makeProjectOptional(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*mcp.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		caller, _ := request.GetSession().(*mcp.ServerSession)
		if _, err := s.Gateway.Route(ctx, "", caller); err == nil {
			for i, tool := range list.Tools {
				list.Tools[i] = withProjectArgument(tool, "Only for another project or worktree: its absolute path", false)
			}
		}
		return list, nil
	}
}

// takeProject separates the project from the other arguments. It is "" if it was left out.
// One that is not text is refused, or the call would go to the caller's own project.
func takeProject(arguments gateway.Arguments) (name string, rest gateway.Arguments, err error) {
	if given, isGiven := arguments[ProjectArgument]; isGiven && json.Unmarshal(given, &name) != nil {
		return "", nil, fault.New("gateway_project_needed")
	}
	rest = maps.Clone(arguments)
	delete(rest, ProjectArgument)
	return name, rest, nil
}
