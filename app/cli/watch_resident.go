package cli

import (
	"github.com/spf13/cobra"

	"aocitray/backend/crash"
)

func init() { register(watchResidentCommand) }

func watchResidentCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: crash.WatcherCommand + " -- COMMAND...", Hidden: true, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, restart []string) error {
			return crash.Watch(s.Store, s.stdin, restart)
		},
	}
}
