package cli

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"aocitray/backend/author"
	"aocitray/backend/store"
)

func (s *session) rewriteCommand() *cobra.Command {
	var yes bool
	var hint, undo string
	pathsOrUndo := func(command *cobra.Command, args []string) error {
		if undo != "" {
			return cobra.ExactArgs(1)(command, args)
		}
		return cobra.MinimumNArgs(2)(command, args)
	}
	command := newCommand("rewrite PROJECT PATH...", pathsOrUndo, s.onProject(func(ctx context.Context, p store.Project, paths []string) error {
		if undo != "" {
			return s.undoJob(ctx, p, undo)
		}
		return s.updateIndex(ctx, p, yes, author.Options{Rewrite: paths, Hint: hint})
	}))
	command.Flags().BoolVar(&yes, "yes", false, s.lang.T("flag.update-index.yes"))
	command.Flags().StringVar(&hint, "hint", "", s.lang.T("flag.rewrite.hint"))
	command.Flags().StringVar(&undo, "undo", "", s.lang.T("flag.rewrite.undo"))
	command.MarkFlagsMutuallyExclusive("hint", "undo")
	return command
}

func (s *session) undoJob(ctx context.Context, p store.Project, runID string) error {
	result, err := s.Jobs.Undo(ctx, p, runID)
	if err != nil {
		return err
	}
	return s.print(result, func() { s.say("rewrite.undone", "count", result.Written) })
}

func (s *session) printRewritten(p store.Project, run store.Run) {
	changes, err := s.Jobs.Changes(p, run.ID)
	if err != nil {
		slog.Warn("could not read what a job wrote", "run", run.ID, "error", err)
	}
	for _, change := range changes.Entries {
		s.line(change.Path)
		s.line("  - " + change.Old)
		s.line("  + " + change.New)
	}
	s.say("rewrite.done", "count", run.Written)
	if changes.CanUndo {
		s.say("rewrite.how_to_undo", "project", p.Slug, "run", run.ID)
	}
}
