package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"aocitray/app/mcpserver"
	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/gateway"
)

func (s *session) callCommand() *cobra.Command {
	var list bool
	command := newCommand("call TOOL [JSON | - | @FILE | NAME=VALUE]...", cobra.ArbitraryArgs, func(ctx context.Context, args []string) error {
		if list && len(args) > 1 || !list && len(args) == 0 {
			return usageError{errors.New("name one tool")}
		}
		return s.call(ctx, args, list)
	})
	command.Flags().BoolVar(&list, "list", false, s.lang.T("flag.call.list"))
	return command
}

// call calls the tool that args begin with. With list it describes that tool instead, or all of them.
func (s *session) call(ctx context.Context, args []string, list bool) error {
	server := s.toolServer(gateway.Options{OneCall: true, Refresh: s.checkInOwnProcess})
	defer server.Gateway.Close()
	// Our own tools are listed even when aoci's cannot be.
	tools, listingErr := server.Tools(ctx)
	if len(args) == 0 {
		return errors.Join(s.listTools(tools), listingErr)
	}
	name, arguments := args[0], args[1:]
	at := slices.IndexFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == name })
	switch {
	case at < 0 && listingErr != nil:
		return listingErr
	case at < 0:
		return s.misused(fault.New("call_unknown_tool", "tool", name))
	case list:
		return s.describeTool(tools[at])
	}
	return s.callTool(ctx, server, tools[at], arguments)
}

func (s *session) callTool(ctx context.Context, server *mcpserver.Server, tool *mcp.Tool, words []string) error {
	arguments, err := mcpserver.ShellArguments(tool, words, s.stdin)
	if err != nil {
		return s.misused(err)
	}
	result, err := server.Call(ctx, gateway.Request{Tool: tool.Name, Arguments: arguments})
	if err != nil {
		return err
	}
	if result.IsError {
		s.exit = exitFailed
	}
	// The text is printed unchanged, because an overview is confirmed by the hash of its bytes.
	return s.print(result, func() { fmt.Fprintln(s.stdout, strings.TrimSuffix(aoci.Text(result), "\n")) })
}

func (s *session) listTools(tools []*mcp.Tool) error {
	return s.print(map[string]any{"tools": tools}, func() {
		for _, tool := range tools {
			properties := mcpserver.Properties(tool)
			delete(properties, mcpserver.ProjectArgument)
			summary, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
			names := slices.Sorted(maps.Keys(properties))
			s.lines(fmt.Sprintf("%s(%s)\n    %.160s", tool.Name, strings.Join(names, ", "), summary))
		}
		s.lines("\n" + s.lang.T("call.list_more"))
	})
}

func (s *session) describeTool(tool *mcp.Tool) error {
	return s.print(tool, func() {
		schema, _ := json.Marshal(tool.InputSchema)
		s.lines(tool.Description + "\n\n" + string(schema))
	})
}
