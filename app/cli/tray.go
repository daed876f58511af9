package cli

import (
	"context"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/app/resident"
	"aocitray/app/tray"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/link"
	"aocitray/backend/platform/filelock"
)

// Long enough for a cancelled job to finish the write it is in.
const quitPatience = 90 * time.Second

// noPage starts the resident without opening its window.
const noPage = ""

func init() {
	register(openCommand)
	register(quitCommand)
}

func openCommand(s *session) *cobra.Command {
	var background bool
	command := &cobra.Command{
		Use: "open [LINK]", Short: s.lang.T("command.open"), Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !background {
				return s.runTray(command.Context(), link.Page(optional(args)))
			}
			if _, running := apiclient.Find(s.Store); running {
				return nil
			}
			return s.runTray(command.Context(), noPage)
		},
	}
	command.Flags().BoolVar(&background, "background", false, s.lang.T("flag.background"))
	return command
}

func quitCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: s.lang.T("command.quit"), Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.quit(command.Context()) },
	}
}

// start is aoci-tray without a command, as at login.
func (s *session) start(ctx context.Context) error {
	if s.FirstRun() {
		return s.runTray(ctx, link.Guide)
	}
	return s.runTray(ctx, noPage)
}

// runTray makes this process the resident, with its icon, and shows a page.
// If there is a resident already, that one shows its window instead.
func (s *session) runTray(ctx context.Context, page string) error {
	if _, found := apiclient.Find(s.Store); !found {
		if err := tray.Available(); err != nil {
			return err
		}
	}
	address, running, err := resident.StartOrFind(ctx, s.Engine, "open", "--background")
	if err != nil {
		return err
	}
	if running == nil {
		// The click on a toast or on the Start menu came to us, and another process will answer it.
		desktop.YieldForeground()
		return address.Call(ctx, "app.show", api.ShowRequest{Page: page}, nil)
	}
	defer running.Wait()
	defer running.Quit()
	if page != noPage {
		if err := running.Show(page); err != nil {
			slog.Warn("showing the window", "error", err)
		}
	}
	tray.Run(running.Lifetime(), s.Engine)
	return nil
}

func (s *session) quit(ctx context.Context) error {
	address, found := apiclient.Find(s.Store)
	if !found {
		return s.print(map[string]bool{"stopped": false}, func() { s.say("quit.not_running") })
	}
	ctx, cancel := context.WithTimeout(ctx, quitPatience)
	defer cancel()
	// The resident may be gone before it answers. It has stopped once its lock is free.
	_ = address.Call(ctx, "app.quit", api.None{}, nil)
	unlock, err := filelock.Lock(ctx, apiclient.LockPath(s.Store))
	if err != nil {
		return fault.Wrap(err, "resident_wont_stop")
	}
	unlock()
	return s.print(map[string]bool{"stopped": true}, func() { s.say("quit.stopped") })
}
