// Package cli is the command line. It holds no rules: a command turns its arguments into one call
// of the engine, and prints the result as text or, with --json, as one document.
//
// command.go lists the commands, and each other file holds those of one topic. A command prints
// through its session (output.go), and ends in one of four ways:
//
//   - it returns nil, for exit status 0;
//   - it sets session.exit, for a result that needs attention (1);
//   - it returns a usageError, for a mistake in the command line (2);
//   - it returns any other error (3).
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"aocitray/backend/buildinfo"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/logfile"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

// The exit statuses.
const (
	exitDone      = 0
	exitAttention = 1
	exitUsage     = 2
	exitFailed    = 3
)

// session is what a command works with.
type session struct {
	*engine.Engine
	lang           i18n.Lang
	json           bool
	stdin          io.Reader
	stdout, stderr io.Writer
	// exit is the status for a command that returns no error.
	exit int
	// parsed is true once the command line has been accepted. An error before that is one of usage.
	parsed bool
	// printed is true once stdout has its one document, so that a later failure adds no second one.
	printed bool
}

// usageError is a mistake in the command line that only the command itself could see.
type usageError struct{ error }

// stopSignals cancel a command, which then puts back what it must. Closing the terminal sends
// SIGHUP, and nohup asks us to go on all the same.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// Main runs the command line and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	git.LeaveCallersRepository()
	s := newSession()
	root := s.root()
	// Given nil, Cobra would read os.Args instead.
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(progress.Listen(ctx, s.progressPrinter()))
	if err == nil {
		return s.exit
	}
	if !s.parsed {
		// Parsing may have stopped before it came to this flag.
		s.json = slices.Contains(args, "--json")
		err = usageError{err}
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		return s.fail(fault.Wrap(usage.error, fault.Usage, "command", command.CommandPath()))
	}
	return s.fail(fault.From(err))
}

func newSession() *session {
	data := store.Open(store.DefaultDir())
	logfile.Use(data.Path(store.LogsFolder))
	s := &session{Engine: engine.New(data), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	// Whoever uses only commands never sees the window's notices.
	data.OnRestore = func(notice i18n.Message) { s.aside(s.lang.Text(notice)) }
	// Reading the settings may itself restore them, and that notice needs a language too.
	s.lang = i18n.Choose("")
	s.lang = data.Lang()
	return s
}

func (s *session) root() *cobra.Command {
	cobra.MousetrapHelpText = "" // A double click is the usual way to start us.
	root := &cobra.Command{
		Use: "aoci-tray", Short: s.lang.T("command.aoci-tray"), Version: buildinfo.Version,
		Args: cobra.NoArgs, SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		// Cobra would check the required flags only after this hook, which is too late to tell usage from failure.
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			s.parsed = err == nil
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error { return s.start(command.Context()) },
	}
	root.PersistentFlags().BoolVar(&s.json, "json", false, s.lang.T("flag.json"))
	root.AddCommand(s.commands()...)
	s.describe(root, "command")
	return root
}
