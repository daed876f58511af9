package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/scope"
	"aocitray/backend/store"
)

func init() { register(scopeCommand) }

func scopeCommand(s *session) *cobra.Command {
	var change scope.Adjustment
	var dryRun bool
	command := &cobra.Command{
		Use: "scope PROJECT", Short: s.lang.T("command.scope"), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			if dryRun || change.IsEmpty() {
				return s.showScope(command.Context(), p, change)
			}
			return s.changeScope(command.Context(), p, change)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&change.LeaveOut, "leave-out", nil, s.lang.T("flag.leave-out"))
	flags.StringArrayVar(&change.TakeIn, "take-in", nil, s.lang.T("flag.take-in"))
	flags.StringArrayVar(&change.Private, "private", nil, s.lang.T("flag.private"))
	flags.StringArrayVar(&change.Searchable, "searchable", nil, s.lang.T("flag.searchable"))
	flags.BoolVar(&change.TestsNeedNoReview, "no-test-review", false, s.lang.T("flag.no-test-review"))
	flags.BoolVar(&dryRun, "dry-run", false, s.lang.T("flag.dry-run"))
	return command
}

func (s *session) changeScope(ctx context.Context, p store.Project, change scope.Adjustment) error {
	status, err := s.ChangeScope(ctx, p, change, inThisTerminal)
	if err != nil {
		return err
	}
	project := engine.NewProjectStatus(p, status, nil)
	return s.print(project, func() { s.printProject(project) })
}

func (s *session) showScope(ctx context.Context, p store.Project, change scope.Adjustment) error {
	outlook, err := s.ForeseeScope(ctx, p, change)
	if err != nil {
		return err
	}
	return s.print(outlook, func() {
		s.sayEach("scope.is_left_out", append(outlook.LeftOutFolders, outlook.LeftOutFiles...))
		s.sayEach("scope.is_private", outlook.Private)
		if outlook.TestsNeedReview {
			s.say("scope.tests_need_review")
		}
		s.sayEach("scope.would_enter", outlook.Enters)
		s.sayEach("scope.would_leave", outlook.Leaves)
		if len(outlook.Enters) > 0 {
			s.say("scope.cost", "entries", outlook.Cost.Entries, "reused", outlook.Cost.Reused, "tokens", outlook.Cost.Tokens)
		}
		s.say("scope.size", "tokens", outlook.IndexTokens)
		if outlook.OverBudget {
			s.say("scope.over_limit", "budget", outlook.TokenBudget)
		}
		if outlook.NeedsApproval {
			s.say("scope.needs_approval")
		}
		if outlook.Problem != nil {
			s.line(outlook.Problem.Text(s.lang))
		}
	})
}

func (s *session) sayEach(key string, paths []string) {
	for _, path := range paths {
		s.say(key, "path", strconv.Quote(path))
	}
}
