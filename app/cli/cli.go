// Package cli is the command line: a file a command, each registered from init.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	exit    int
	started bool
	printed bool
}

// usageError is a mistake in the command line that only the command itself could see.
type usageError struct{ error }

var commands []func(*session) *cobra.Command

// register adds a command. Its Short text is the catalogue's "command.<name>".
func register(command func(*session) *cobra.Command) { commands = append(commands, command) }

// Main runs the command line and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	git.LeaveCallersRepository()
	data := store.Open(store.DefaultDir())
	logfile.Use(data.Path("logs"))
	s := &session{Engine: engine.New(data), lang: i18n.Choose(""), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	// Whoever uses only commands never sees the window's notices.
	data.OnRestore = func(notice i18n.Message) { fmt.Fprintln(s.stderr, printable(s.lang.Text(notice))) }
	s.lang = data.Lang()
	root := s.root()
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(progress.Listen(ctx, s.progressPrinter()))
	if err == nil {
		return s.exit
	}
	if usage, wrong := errors.AsType[usageError](err); wrong {
		return s.fail(fault.Wrap(usage.error, "usage", "command", command.CommandPath()))
	}
	if !s.started {
		// Parsing may have stopped before it came to this flag.
		s.json = slices.Contains(args, "--json")
		return s.fail(fault.Wrap(err, "usage", "command", command.CommandPath()))
	}
	return s.fail(fault.From(err))
}

func (s *session) root() *cobra.Command {
	cobra.MousetrapHelpText = "" // A double click is the usual way to start us.
	root := &cobra.Command{
		Use: "aoci-tray", Short: s.lang.T("command.aoci-tray"), Version: buildinfo.Version,
		Args: cobra.NoArgs, SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		// Cobra checks the flags that are required only after this hook.
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			s.started = err == nil
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error { return s.start(command.Context()) },
	}
	root.PersistentFlags().BoolVar(&s.json, "json", false, s.lang.T("flag.json"))
	for _, command := range commands {
		root.AddCommand(command(s))
	}
	return root
}

// print writes the command's one result: value as JSON with --json, and else what text writes.
func (s *session) print(value any, text func()) error {
	s.printed = true
	if !s.json {
		text()
		return nil
	}
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// say writes a line of the catalogue.
func (s *session) say(key string, pairs ...any) {
	s.line(s.lang.T(key, pairs...))
}

// line writes a line. Control characters in users' text never reach the terminal.
func (s *session) line(text string) {
	fmt.Fprintln(s.stdout, printable(text))
}

// warn names what could not be done, and makes the command end as failed.
func (s *session) warn(problems []*fault.Error) {
	for _, problem := range problems {
		s.exit = exitFailed
		fmt.Fprintln(s.stderr, printable(problem.Text(s.lang)))
	}
}

func (s *session) fail(problem *fault.Error) int {
	s.warn([]*fault.Error{problem})
	if !s.printed {
		type failure struct {
			*fault.Error
			Message string `json:"message"`
			Next    string `json:"next"`
		}
		_ = s.print(map[string]failure{"error": {problem, s.lang.Text(problem.Cause()), s.lang.Text(problem.Next())}}, func() {})
	}
	if problem.Code == "usage" || problem.Code == "value_invalid" {
		return exitUsage
	}
	return exitFailed
}
