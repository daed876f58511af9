package cli

import (
	"context"

	"github.com/spf13/cobra"

	"aocitray/app/resident"
	"aocitray/app/tray"
	"aocitray/backend/update"
)

func (s *session) updateCommand() *cobra.Command {
	var yes bool
	command := newCommand("update", cobra.NoArgs, func(ctx context.Context, _ []string) error { return s.update(ctx, yes) })
	command.Hidden = !update.Enabled()
	command.Flags().BoolVar(&yes, "yes", false, s.lang.T("flag.update-yes"))
	return command
}

// update looks for a newer AOCI Tray, and installs it if the person has agreed.
func (s *session) update(ctx context.Context, agreed bool) error {
	updater := s.Updater()
	if err := updater.Look(ctx); err != nil {
		return err
	}
	offered := updater.Status().Available
	if agreed && offered != "" {
		if err := updater.Apply(ctx, offered); err != nil {
			return err
		}
	}
	standing := updater.Status()
	return s.print(standing, func() { s.printStanding(standing) })
}

func (s *session) printStanding(standing update.Standing) {
	switch {
	case standing.Available != "":
		s.lines(s.lang.T("cli.update_available", "version", standing.Available, "notes", standing.Notes))
	case standing.Installed != "":
		s.say("cli.update_installed", "version", standing.Installed)
	default:
		s.say("cli.update_none", "version", standing.Version)
	}
}

// restartCommand is how an updated program takes over from the resident that updated it.
func (s *session) restartCommand() *cobra.Command {
	return newCommand("restart", cobra.NoArgs, s.takeOver)
}

func (s *session) takeOver(ctx context.Context, _ []string) error {
	if err := s.quit(ctx); err != nil {
		return err
	}
	if tray.Available() == nil {
		return s.runTray(ctx, noPage)
	}
	// No icon can be shown here, so the old resident was started by "serve".
	_, running, err := resident.StartOrFind(ctx, s.Engine, "serve")
	if running != nil {
		running.Wait()
	}
	return err
}
