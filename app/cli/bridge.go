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

func init() { register(bridgeCommand) }

// bridgeCommand is how our plugin in DSH asks for a text for the model. Each subcommand takes the
// project's folder, and prints that text alone.
func bridgeCommand(s *session) *cobra.Command {
	command := &cobra.Command{Use: "bridge", Hidden: true}
	for name, answer := range map[string]func(context.Context, *mcpserver.Server, string) (string, error){
		"brief": briefForBridge,
		"turn":  s.noticeForBridge,
	} {
		command.AddCommand(&cobra.Command{
			Use: name + " FOLDER", Args: cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				server := s.toolServer(gateway.Options{OneCall: true})
				defer server.Gateway.Close()
				text, err := answer(command.Context(), server, args[0])
				if err == nil {
					_, err = io.WriteString(s.stdout, text)
				}
				return err
			},
		})
	}
	return command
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
	if err := json.NewDecoder(io.LimitReader(s.stdin, mcpserver.MaxMessage)).Decode(&turn); err != nil {
		return "", usageError{err}
	}
	project, err := server.Gateway.Resolve(folder)
	if err != nil {
		return "", err
	}
	return s.Briefs.Turn(ctx, project, turn)
}
