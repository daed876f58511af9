package cli

import (
	"context"

	"github.com/spf13/cobra"

	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

func (s *session) worktreesCommand() *cobra.Command {
	return newCommand("worktrees PROJECT", cobra.ExactArgs(1), s.onProjectOrWorktree(s.listWorktrees))
}

func (s *session) listWorktrees(_ context.Context, p store.Project, _ []string) error {
	worktrees, err := s.WorktreesOf(p)
	if err != nil {
		return err
	}
	return s.print(map[string]any{"worktrees": worktrees}, func() { s.printWorktrees(worktrees) })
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
		s.line(line)
	}
}
