package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/platform/proc"
	"aocitray/backend/scope"
	"aocitray/backend/store"
)

func (s *session) scopeCommand() *cobra.Command {
	var change scope.Adjustment
	var dryRun bool
	command := newCommand("scope PROJECT", cobra.ExactArgs(1), s.onProject(func(ctx context.Context, p store.Project, _ []string) error {
		if dryRun || change.IsEmpty() {
			return s.showScope(ctx, p, change)
		}
		status, err := s.ChangeScope(ctx, p, change, inThisTerminal)
		if err != nil {
			return err
		}
		return s.printChecked(p, status)
	}))
	flags := command.Flags()
	flags.StringArrayVar(&change.LeaveOut, "leave-out", nil, s.lang.T("flag.leave-out"))
	flags.StringArrayVar(&change.TakeIn, "take-in", nil, s.lang.T("flag.take-in"))
	flags.StringArrayVar(&change.Private, "private", nil, s.lang.T("flag.private"))
	flags.StringArrayVar(&change.Searchable, "searchable", nil, s.lang.T("flag.searchable"))
	flags.BoolVar(&change.TestsNeedNoReview, "no-test-review", false, s.lang.T("flag.no-test-review"))
	flags.BoolVar(&dryRun, "dry-run", false, s.lang.T("flag.dry-run"))
	return command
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
			s.lines(outlook.Problem.Text(s.lang))
		}
	})
}

func (s *session) sayEach(key string, paths []string) {
	for _, path := range paths {
		s.say(key, "path", strconv.Quote(path))
	}
}

func (s *session) leaveOutCommand() *cobra.Command {
	return newCommand("leave-out PROJECT PATH...", cobra.MinimumNArgs(2), s.onProject(s.leaveOut))
}

func (s *session) leaveOut(ctx context.Context, p store.Project, paths []string) error {
	status, err := s.LeaveOut(ctx, p, paths, inThisTerminal)
	if err != nil {
		return err
	}
	if !s.json {
		s.say("cli.left_out")
	}
	return s.printChecked(p, status)
}

// inThisTerminal lets the person answer aoci where they typed our command. Without a terminal, aoci refuses.
func inThisTerminal(dir, program string, args ...string) error {
	approve := proc.InTerminal(program, args...)
	approve.Dir = dir
	if err := approve.Run(); err != nil {
		return fault.Wrap(err, "leave_out_unapproved")
	}
	return nil
}
