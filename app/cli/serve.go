package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"aocitray/app/resident"
	"aocitray/backend/link"
)

func init() { register(serveCommand) }

func serveCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: s.lang.T("command.serve"), Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.serve(command.Context()) },
	}
}

// serve prints the link to the resident's page. If none is running, this process becomes it, with no icon.
func (s *session) serve(ctx context.Context) error {
	address, running, err := resident.StartOrFind(ctx, s.Engine, "serve")
	if err != nil {
		return err
	}
	if running != nil {
		defer running.Wait()
	}
	return json.NewEncoder(s.stdout).Encode(map[string]string{"url": address.SignInLink(link.Overview)})
}
