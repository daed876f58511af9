package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/store"
)

func init() {
	register(saveCommand)
	register(combineCommand)
}

func saveCommand(s *session) *cobra.Command {
	var message string
	command := &cobra.Command{
		Use: "save PROJECT", Short: s.lang.T("command.save"), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			saved, err := s.Repairs.SaveToGit(command.Context(), p, message)
			if err != nil {
				return err
			}
			return s.print(saved, func() {
				if saved.Said != "" {
					s.line(saved.Said)
				}
				if saved.Commit == "" {
					s.say("cli.nothing_to_save")
				} else {
					s.say("cli.saved", "commit", saved.Commit)
				}
			})
		},
	}
	command.Flags().StringVarP(&message, "message", "m", "", s.lang.T("flag.message"))
	return command
}

func combineCommand(s *session) *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use: "combine PROJECT", Short: s.lang.T("command.combine"), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			if undo {
				_, err = s.Repairs.UndoCombine(command.Context(), p)
			} else {
				err = s.combine(command.Context(), p)
			}
			if err != nil {
				return err
			}
			status, err := s.Status()
			if err != nil {
				return err
			}
			status.Projects = slices.DeleteFunc(status.Projects, func(other engine.ProjectStatus) bool { return other.Slug != p.Slug })
			return s.printStatus(status)
		},
	}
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
