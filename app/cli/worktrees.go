package cli

import (
	"github.com/spf13/cobra"

	"aocitray/backend/worktree"
)

func init() { register(worktreesCommand) }

func worktreesCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "worktrees PROJECT", Short: s.lang.T("command.worktrees"), Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := s.ProjectOrWorktree(args[0])
			if err != nil {
				return err
			}
			worktrees, err := s.WorktreesOf(p)
			if err != nil {
				return err
			}
			return s.print(map[string]any{"worktrees": worktrees}, func() { s.printWorktrees(worktrees) })
		},
	}
}

func (s *session) printWorktrees(worktrees []worktree.Worktree) {
	if len(worktrees) == 0 {
		s.say("worktrees.none")
	}
	for _, w := range worktrees {
		line := w.Root
		if w.Branch != "" {
			line += "  [" + w.Branch + "]"
		}
		if !w.HasIndex {
			line += "  " + s.lang.T("worktrees.no_index")
		}
		s.line(oneLine(line))
	}
}
