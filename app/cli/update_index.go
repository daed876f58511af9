package cli

import (
	"context"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/job"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func init() { register(updateIndexCommand) }

func updateIndexCommand(s *session) *cobra.Command {
	var yes, stop bool
	command := &cobra.Command{
		Use: "update-index PROJECT", Short: s.lang.T("command.update-index"), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			if stop {
				return s.stopJob(p)
			}
			return s.updateIndex(command.Context(), p, yes)
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, s.lang.T("flag.update-index.yes"))
	command.Flags().BoolVar(&stop, "stop", false, s.lang.T("flag.update-index.stop"))
	command.MarkFlagsMutuallyExclusive("yes", "stop")
	return command
}

func (s *session) stopJob(p store.Project) error {
	_, running := job.Running(s.Store)[p.Slug]
	if err := job.Stop(s.Store, p.Slug); err != nil {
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

func (s *session) updateIndex(ctx context.Context, p store.Project, yes bool) error {
	plan, err := s.Jobs().Plan(ctx, p)
	switch {
	case err != nil:
		return err
	case plan.Status.State == state.Aligned:
		return s.print(store.Run{Project: p.Slug, Kind: store.RunJob, State: state.Aligned}, func() { s.say("job.nothing_to_do") })
	case !yes:
		// A script that forgot --yes must not take this for an updated index.
		s.exit = exitUsage
		return s.print(plan, func() {
			s.printJobPlan(p, plan)
			if plan.CanStart {
				s.say("job.plan.confirm")
			}
			s.line("\n" + s.lang.T("job.plan.paste") + "\n\n" + plan.Prompt)
		})
	case !plan.CanStart:
		return plan.Problem
	case !s.json:
		s.printJobPlan(p, plan)
	}
	run, err := s.Jobs().Run(ctx, p, plan.Consent)
	if err != nil {
		return err
	}
	return s.print(run, func() { s.say("job.done", "count", run.Written) })
}

func (s *session) printJobPlan(p store.Project, plan job.Plan) {
	s.printProject(engine.ProjectStatus{Project: p, Status: plan.Status})
	s.line("")
	if cost := plan.Cost; cost.Entries > 0 {
		s.say("job.plan.cost", "entries", cost.Entries, "rounds", cost.Rounds, "tokens", cost.Tokens, "minutes", cost.Minutes)
		s.say("job.plan.privacy")
	}
	if plan.Account != nil {
		s.say("job.plan.account", "model", plan.Account.Choice.Model, "account", s.lang.Text(plan.Account.Name))
	} else if plan.Problem != nil {
		s.line(plan.Problem.Text(s.lang))
	}
}
