package cli

import (
	"context"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"aocitray/app/mcpserver"
	"aocitray/backend/aoci"
	"aocitray/backend/brief"
	"aocitray/backend/gateway"
)

// bridgeCommand is how our plugin in DSH asks for a text for the model. Each subcommand takes the
// project's folder, and prints that text alone.
func (s *session) bridgeCommand() *cobra.Command {
	return newGroup("bridge", s.bridgeText("brief", briefForBridge), s.bridgeText("turn", s.noticeForBridge))
}

func (s *session) bridgeText(name string, answer func(context.Context, *mcpserver.Server, string) (string, error)) *cobra.Command {
	return newCommand(name+" FOLDER", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		server := s.toolServer(gateway.Options{OneCall: true})
		defer server.Gateway.Close()
		text, err := answer(ctx, server, args[0])
		if err != nil {
			return err
		}
		_, err = io.WriteString(s.stdout, text)
		return err
	})
}

// briefForBridge calls the tool, so that this reading counts in the project's use as any other does.
func briefForBridge(ctx context.Context, server *mcpserver.Server, folder string) (string, error) {
	project, _ := json.Marshal(folder)
	result, err := server.Call(ctx, gateway.Request{Tool: mcpserver.BriefTool, Arguments: gateway.Arguments{mcpserver.ProjectArgument: project}})
	if err != nil {
		return "", err
	}
	return aoci.Text(result), nil
}

func (s *session) noticeForBridge(ctx context.Context, server *mcpserver.Server, folder string) (string, error) {
	var turn brief.Turn
	if err := s.readInput(&turn, mcpserver.MaxMessage); err != nil {
		return "", err
	}
	project, err := server.Gateway.Resolve(folder)
	if err != nil {
		return "", err
	}
	return s.Briefs.Turn(ctx, project, turn)
}

// readInput reads the JSON that our plugin sends on stdin.
func (s *session) readInput(into any, maxBytes int64) error {
	if err := json.NewDecoder(io.LimitReader(s.stdin, maxBytes)).Decode(into); err != nil {
		return usageError{err}
	}
	return nil
}
