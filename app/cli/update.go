package cli

import (
	"context"

	"github.com/spf13/cobra"

	"aocitray/app/resident"
	"aocitray/app/tray"
	"aocitray/backend/update"
)

func init() {
	register(updateCommand)
	// The updated program is started with this, to take over from the resident that updated it.
	register(func(s *session) *cobra.Command {
		return &cobra.Command{
			Use: "restart", Hidden: true, Args: cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error { return s.takeOver(command.Context()) },
		}
	})
}

func updateCommand(s *session) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use: "update", Short: s.lang.T("command.update"), Args: cobra.NoArgs, Hidden: !update.Enabled(),
		RunE: func(command *cobra.Command, _ []string) error {
			updater := s.Updater()
			err := updater.Look(command.Context())
			if offered := updater.Status().Available; err == nil && yes && offered != "" {
				err = updater.Apply(command.Context(), offered)
			}
			if err != nil {
				return err
			}
			status := updater.Status()
			return s.print(status, func() {
				switch {
				case status.Available != "":
					s.say("cli.update_available", "version", status.Available, "notes", status.Notes)
				case status.Installed != "":
					s.say("cli.update_installed", "version", status.Installed)
				default:
					s.say("cli.update_none", "version", status.Version)
				}
			})
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, s.lang.T("flag.update-yes"))
	return command
}

func (s *session) takeOver(ctx context.Context) error {
	if err := s.quit(ctx); err != nil {
		return err
	}
	if tray.Available() == nil {
		return s.reside(ctx, "")
	}
	_, running, err := resident.StartOrFind(ctx, s.Engine, "serve") // As "serve" was: with no icon.
	if running != nil {
		running.Wait()
	}
	return err
}
