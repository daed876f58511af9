package cli

import (
	"context"

	"github.com/spf13/cobra"

	"aocitray/backend/author"
	"aocitray/backend/engine"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func (s *session) updateIndexCommand() *cobra.Command {
	var yes, stop bool
	var limit uint
	command := newCommand("update-index PROJECT", cobra.ExactArgs(1), s.onProject(func(ctx context.Context, p store.Project, _ []string) error {
		if stop {
			return s.stopJob(p)
		}
		return s.updateIndex(ctx, p, yes, author.Options{Limit: int(limit)})
	}))
	command.Flags().BoolVar(&yes, "yes", false, s.lang.T("flag.update-index.yes"))
	command.Flags().BoolVar(&stop, "stop", false, s.lang.T("flag.update-index.stop"))
	command.Flags().UintVar(&limit, "limit", 0, s.lang.T("flag.update-index.limit"))
	command.MarkFlagsMutuallyExclusive("yes", "stop")
	return command
}

func (s *session) stopJob(p store.Project) error {
	_, running := s.Jobs.Running()[p.Slug]
	if err := s.Jobs.Stop(p.Slug); err != nil {
		return err
	}
	return s.print(map[string]bool{"stopping": running}, func() {
		if running {
			s.say("job.step.stopping")
		} else {
			s.say("job.none_running")
		}
	})
}

func (s *session) updateIndex(ctx context.Context, p store.Project, yes bool, options author.Options) error {
	plan, err := s.Jobs.Plan(ctx, p, options)
	if err != nil {
		return err
	}
	if plan.Done {
		nothing := store.Run{Project: p.Slug, Kind: store.RunJob, State: state.Aligned}
		return s.print(nothing, func() { s.say("job.nothing_to_do") })
	}
	if !yes {
		// A script that forgot --yes must not take this for an updated index.
		s.exit = exitUsage
		return s.print(plan, func() {
			s.printJobPlan(p, plan)
			s.printWaysToStart(plan)
		})
	}
	if !s.json {
		s.printJobPlan(p, plan)
	}
	if !plan.CanStart {
		return plan.Problem
	}
	return s.runJob(ctx, p, plan)
}

func (s *session) runJob(ctx context.Context, p store.Project, plan author.Plan) error {
	result, err := s.Jobs.Run(ctx, p, plan.Consent)
	if err != nil {
		if !s.json && len(result.Refused) > len(plan.Skipped) {
			s.printObstacles(result.Refused)
		}
		return err
	}
	printed := struct {
		author.Result
		Cost author.Cost `json:"cost"`
	}{result, plan.Cost}
	return s.print(printed, func() {
		switch {
		case result.Rewrite:
			s.printRewritten(p, result.Run)
		case plan.Consent.Limit == 0:
			s.say("job.done", "count", result.Written)
		default:
			for _, draft := range result.Drafts {
				s.line(draft.Path)
				s.line("  " + draft.Entry)
			}
			s.say("job.tried", "count", result.Drafted)
		}
		s.printSpent(result.Run)
	})
}

func (s *session) printJobPlan(p store.Project, plan author.Plan) {
	s.printProject(engine.NewProjectStatus(p, plan.Status, nil))
	s.blankLine()
	cost := plan.Cost
	if cost.Entries+cost.Reused+cost.Removed > 0 {
		s.say("job.plan.counts", "reused", cost.Reused, "entries", cost.Entries, "removed", cost.Removed)
	}
	if cost.Entries > 0 {
		s.say("job.plan.privacy")
		for _, file := range plan.Files {
			s.line("  " + file)
		}
		s.say("job.plan.cost", "entries", cost.Entries, "requests", cost.Requests, "tokens", cost.Tokens, "minutes", cost.Minutes)
		s.printForecast(cost)
	}
	if cost.Entries == 0 && plan.CanStart {
		s.say("job.plan.free")
	}
	if plan.OverBudget {
		s.say("job.plan.over_budget")
	}
	s.printObstacles(plan.Skipped)
	if plan.Account != nil {
		s.say("job.plan.account", "model", plan.Account.Choice.Model, "account", s.lang.Text(plan.Account.Name))
	}
}

func (s *session) printObstacles(obstacles []store.Obstacle) {
	if len(obstacles) > 0 {
		s.say("job.plan.skipped")
	}
	for _, obstacle := range obstacles {
		s.line("  " + obstacle.Path + ": " + obstacle.Cause.Text(s.lang))
	}
}

func (s *session) printWaysToStart(plan author.Plan) {
	if plan.CanStart {
		s.say("job.plan.confirm")
	} else {
		s.lines(plan.Problem.Text(s.lang))
	}
	s.lines("\n" + s.lang.T("job.plan.paste") + "\n\n" + plan.Prompt)
}
