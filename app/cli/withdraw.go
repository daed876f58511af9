package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/store"
)

func (s *session) withdrawCommand() *cobra.Command {
	var dryRun, keepDirect bool
	command := newCommand("withdraw", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		if dryRun {
			return s.listChanges()
		}
		return s.withdraw(ctx, keepDirect)
	})
	command.Flags().BoolVar(&dryRun, "dry-run", false, s.lang.T("flag.dry-run"))
	command.Flags().BoolVar(&keepDirect, "keep-direct", false, s.lang.T("flag.keep-direct"))
	return command
}

func (s *session) listChanges() error {
	changes, err := s.Changes()
	if err != nil {
		return err
	}
	return s.print(map[string]any{"changes": changes}, func() { s.printChanges("cli.changes", changes) })
}

func (s *session) withdraw(ctx context.Context, keepDirect bool) error {
	result, err := s.Withdraw(ctx, keepDirect)
	if err != nil {
		return err
	}
	s.warn(result.Problems)
	return s.print(result, func() {
		s.printChanges("cli.undone", result.Undone)
		if len(result.Kept) > 0 {
			s.printChanges("cli.kept", result.Kept)
		}
	})
}

func (s *session) printChanges(heading string, changes []store.Change) {
	s.say(heading, "count", len(changes))
	for _, change := range changes {
		s.line("  " + strings.TrimSpace(s.lang.T(change.Label())+"  "+change.Target+"  "+change.ID))
	}
}
