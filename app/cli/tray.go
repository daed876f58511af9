package cli

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/app/resident"
	"aocitray/app/tray"
	"aocitray/backend/crash"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/link"
	"aocitray/backend/platform/filelock"
)

// Long enough for a cancelled job to finish the write it is in.
const quitPatience = 90 * time.Second

// noPage starts the resident without opening its window.
const noPage = ""

func (s *session) openCommand() *cobra.Command {
	var background bool
	command := newCommand("open [LINK]", cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		if !background {
			return s.runTray(ctx, link.Page(optional(args)))
		}
		if _, running := apiclient.Find(s.Store); running {
			return nil
		}
		return s.runTray(ctx, noPage)
	})
	command.Flags().BoolVar(&background, "background", false, s.lang.T("flag.background"))
	return command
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

func (s *session) quitCommand() *cobra.Command {
	return newCommand("quit", cobra.NoArgs, func(ctx context.Context, _ []string) error { return s.quit(ctx) })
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

func (s *session) serveCommand() *cobra.Command { return newCommand("serve", cobra.NoArgs, s.serve) }

// serve prints the link to the resident's page. If none is running, this process becomes it, with no icon.
func (s *session) serve(ctx context.Context, _ []string) error {
	address, running, err := resident.StartOrFind(ctx, s.Engine, "serve")
	if err != nil {
		return err
	}
	if running != nil {
		defer running.Wait()
	}
	return json.NewEncoder(s.stdout).Encode(map[string]string{"url": address.SignInLink(link.Overview)})
}

func (s *session) watchResidentCommand() *cobra.Command {
	return newCommand(crash.WatcherCommand+" -- COMMAND...", cobra.MinimumNArgs(1), func(_ context.Context, restart []string) error {
		return crash.Watch(s.Store, s.stdin, restart)
	})
}
