package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"aocitray/app/mcpserver"
	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/gateway"
	"aocitray/backend/platform/paths"
)

func init() { register(callCommand) }

func callCommand(s *session) *cobra.Command {
	var list bool
	command := &cobra.Command{
		Use: "call TOOL [JSON | - | @FILE | NAME=VALUE]...", Short: s.lang.T("command.call"),
		RunE: func(command *cobra.Command, args []string) error {
			if list && len(args) > 1 || !list && len(args) == 0 {
				return usageError{errors.New("name one tool")}
			}
			server := s.toolServer(gateway.Options{OneCall: true, Refresh: s.refreshApart})
			defer server.Gateway.Close()
			tools, unlisted := server.Tools(command.Context())
			if len(args) == 0 {
				return errors.Join(s.listTools(tools), unlisted)
			}
			i := slices.IndexFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == args[0] })
			switch {
			case i < 0 && unlisted != nil:
				return unlisted
			case i < 0:
				return s.misused(fault.New("call_unknown_tool", "tool", args[0]))
			case list:
				return s.describeTool(tools[i])
			}
			return s.callTool(command.Context(), server, tools[i], args[1:])
		},
	}
	command.Flags().BoolVar(&list, "list", false, s.lang.T("flag.call.list"))
	return command
}

// misused reports a mistake in the command line by its own cause.
func (s *session) misused(err error) error {
	s.fail(fault.From(err))
	s.exit = exitUsage
	return nil
}

func (s *session) callTool(ctx context.Context, server *mcpserver.Server, tool *mcp.Tool, words []string) error {
	arguments, err := mcpserver.ShellArguments(tool, words, s.stdin)
	if err != nil {
		return s.misused(err)
	}
	if err := s.anchorProject(arguments); err != nil {
		return err
	}
	result, err := server.Call(ctx, gateway.Request{Tool: tool.Name, Arguments: arguments})
	if err != nil {
		return err
	}
	if result.IsError {
		s.exit = exitFailed
	}
	// As it came: an overview is confirmed by the hash of its bytes.
	return s.print(result, func() { fmt.Fprintln(s.stdout, strings.TrimSuffix(aoci.Text(result), "\n")) })
}

// anchorProject makes the project absolute. Unlike DSH, a shell tells us where it stands.
func (s *session) anchorProject(arguments gateway.Arguments) error {
	name := "."
	if given, ok := arguments[mcpserver.ProjectArgument]; ok && json.Unmarshal(given, &name) != nil {
		return nil
	}
	projects, _ := s.Store.Projects.Read()
	if _, isSlug := projects.BySlug(name); isSlug || !paths.Exists(name) {
		return nil
	}
	path, err := filepath.Abs(name)
	arguments[mcpserver.ProjectArgument], _ = json.Marshal(path)
	return err
}

func (s *session) listTools(tools []*mcp.Tool) error {
	return s.print(map[string]any{"tools": tools}, func() {
		for _, tool := range tools {
			properties := mcpserver.Properties(tool)
			delete(properties, mcpserver.ProjectArgument)
			summary, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
			s.line(fmt.Sprintf("%s(%s)\n    %.160s", tool.Name, strings.Join(slices.Sorted(maps.Keys(properties)), ", "), summary))
		}
		s.line("\n" + s.lang.T("call.list_more"))
	})
}

func (s *session) describeTool(tool *mcp.Tool) error {
	return s.print(tool, func() {
		schema, _ := json.Marshal(tool.InputSchema)
		s.line(tool.Description + "\n\n" + string(schema))
	})
}
