package cli

import (
	"context"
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

func (s *session) mcpCommand() *cobra.Command {
	return newCommand("mcp", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		s.printed = true // Stdout is the protocol's.
		// The heap is tiny and each call leaves much garbage: 4 MiB more halves the collections.
		debug.SetGCPercent(200)
		server := s.toolServer(gateway.Options{Refresh: s.checkInOwnProcess})
		markUnloaded := diagnose.MarkLoaded(s.Store)
		defer markUnloaded()
		server.Called = func(slug string) { diagnose.MarkCall(s.Store, slug) }
		defer server.Gateway.Close()
		return server.Serve(ctx, s.stdin, s.stdout)
	})
}

func (s *session) toolServer(options gateway.Options) *mcpserver.Server {
	// A client or a terminal that goes away must not end us before a write is over and recorded.
	// Reset keeps SIGHUP from cancelling us. Notify, because children would inherit an ignored signal.
	signal.Reset(syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP)
	options.Offered = diagnose.OfferedHere
	options.Folder = diagnose.AgentsFolder()
	options.Store = s.Store
	options.Aoci = s.Release
	return &mcpserver.Server{Engine: s.Engine, Gateway: gateway.New(options)}
}

// checkInOwnProcess checks a project in a process of its own. A check takes longer than DSH lets a
// server live after closing it, and a shell should not wait for one.
func (s *session) checkInOwnProcess(project store.Project) {
	child := proc.Command(self.Resident(), "refresh", project.Slug)
	child.Dir = s.Store.Dir
	child.Env = append(os.Environ(), "AOCI_TRAY_HOME="+s.Store.Dir)
	if err := child.Start(); err != nil {
		slog.Warn("could not start a check after an index update", "project", project.Slug, "error", err)
		return
	}
	go func() { _ = child.Wait() }()
}

func (s *session) refreshCommand() *cobra.Command {
	return newCommand("refresh SLUG", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return s.CheckAfterUpdate(ctx, args[0])
	})
}
