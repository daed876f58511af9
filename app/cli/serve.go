package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"aocitray/app/resident"
	"aocitray/backend/link"
)

func init() {
	register(func(s *session) *cobra.Command {
		return &cobra.Command{
			Use: "serve", Short: s.lang.T("command.serve"), Args: cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error {
				address, running, err := resident.StartOrFind(command.Context(), s.Engine, "serve")
				if err != nil {
					return err
				}
				if running != nil {
					defer running.Wait()
				}
				return json.NewEncoder(s.stdout).Encode(map[string]string{"url": address.SignInLink(link.Overview)})
			},
		}
	})
}
