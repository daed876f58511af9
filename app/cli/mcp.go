package cli

import (
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"aocitray/app/mcpserver"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/gateway"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

func init() {
	register(mcpCommand)
	register(refreshCommand)
}

func mcpCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: s.lang.T("command.mcp"), Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s.printed = true // Stdout is the protocol's.
			// The heap is tiny and each call leaves much garbage: 4 MiB more halves the collections.
			debug.SetGCPercent(200)
			server := s.toolServer(gateway.Options{Refresh: s.refreshApart})
			defer diagnose.MarkLoaded(s.Store)()
			server.Called = func(slug string) { diagnose.MarkCall(s.Store, slug) }
			defer server.Gateway.Close()
			return server.Serve(command.Context(), s.stdin, s.stdout)
		},
	}
}

func (s *session) toolServer(options gateway.Options) *mcpserver.Server {
	// A client or a terminal that goes away must not end us before a write is over and recorded.
	// Notify, because children would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP)
	options.Offered = diagnose.OfferedHere
	options.Folder = diagnose.AgentsFolder()
	options.Store, options.Aoci = s.Store, s.Release
	return &mcpserver.Server{Engine: s.Engine, Gateway: gateway.New(options)}
}

// refreshApart checks a project in a process of its own. A check takes longer than DSH lets a
// server live after closing it, and a shell should not wait for one.
func (s *session) refreshApart(project store.Project) {
	child := proc.Command(self.Resident(), "refresh", project.Slug)
	child.Dir, child.Env = s.Store.Dir, append(os.Environ(), "AOCI_TRAY_HOME="+s.Store.Dir)
	if err := child.Start(); err != nil {
		slog.Warn("could not start a check after an index update", "project", project.Slug, "error", err)
		return
	}
	go func() { _ = child.Wait() }()
}

func refreshCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "refresh SLUG", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return s.CheckAfterUpdate(command.Context(), args[0])
		},
	}
}
