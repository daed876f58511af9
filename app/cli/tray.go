package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/app/api"
	"aocitray/app/resident"
	"aocitray/backend/link"
)

func init() {
	register(func(s *session) *cobra.Command {
		return &cobra.Command{
			Use: "open [LINK]", Short: s.lang.T("command.open"), Args: cobra.MaximumNArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				return s.reside(command.Context(), link.Page(strings.Join(args, "")))
			},
		}
	})
}

// start is aoci-tray without a command. Only a first run opens the window.
func (s *session) start(ctx context.Context) error {
	if settings, _ := s.Store.Settings.Read(); !settings.Guide.Done {
		return s.reside(ctx, link.Guide)
	}
	return s.reside(ctx, "")
}

// reside becomes the resident and shows page, if any. A second start shows the first one's window.
func (s *session) reside(ctx context.Context, page string) error {
	address, running, err := resident.StartOrFind(ctx, s.Engine)
	if err != nil {
		return err
	}
	if running == nil {
		return address.Call(ctx, "app.show", api.ShowRequest{Page: page}, nil)
	}
	defer running.Wait()
	if page == "" {
		return nil
	}
	return running.Show(page)
}
