package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/store"
)

func (s *session) saveCommand() *cobra.Command {
	var message string
	command := newCommand("save PROJECT", cobra.ExactArgs(1), s.onProject(func(ctx context.Context, p store.Project, _ []string) error {
		saved, err := s.Repairs.SaveToGit(ctx, p, message)
		if err != nil {
			return err
		}
		return s.print(saved, func() {
			if saved.Said != "" {
				s.lines(saved.Said)
			}
			if saved.Commit == "" {
				s.say("cli.nothing_to_save")
			} else {
				s.say("cli.saved", "commit", saved.Commit)
			}
		})
	}))
	command.Flags().StringVarP(&message, "message", "m", "", s.lang.T("flag.message"))
	return command
}

func (s *session) combineCommand() *cobra.Command {
	var undo bool
	command := newCommand("combine PROJECT", cobra.ExactArgs(1), s.onProject(func(ctx context.Context, p store.Project, _ []string) error {
		var err error
		if undo {
			_, err = s.Repairs.UndoCombine(ctx, p)
		} else {
			err = s.combine(ctx, p)
		}
		if err != nil {
			return err
		}
		status, err := s.OverviewOf(p)
		if err != nil {
			return err
		}
		return s.printStatus(status)
	}))
	command.Flags().BoolVar(&undo, "undo", false, s.lang.T("flag.undo_combine"))
	return command
}

func (s *session) combine(ctx context.Context, p store.Project) error {
	done, err := s.Repairs.Combine(ctx, p)
	if err != nil {
		return err
	}
	if len(done.Files) == 0 {
		s.hint("combine.nothing")
		return nil
	}
	if len(done.OneSided) > 0 {
		s.hint("combine.one_sided", "files", strings.Join(done.OneSided, ", "))
	}
	s.hint("cli.combined")
	return nil
}
