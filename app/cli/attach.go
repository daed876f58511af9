package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/project/attach"
)

func (s *session) attachCommand() *cobra.Command {
	var request attach.Request
	var dryRun bool
	command := newCommand("attach PATH", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		request.Path = args[0]
		if dryRun {
			return s.previewAttach(ctx, request)
		}
		return s.attach(ctx, request)
	})
	flags := command.Flags()
	flags.StringVar((*string)(&request.Entry), "entry", "", s.lang.T("flag.entry"))
	flags.StringArrayVar(&request.Profiles, "profile", nil, s.lang.T("flag.profile"))
	flags.StringVar(&request.Locale, "locale", "", s.lang.T("flag.locale"))
	flags.StringArrayVar(&request.Exclude, "exclude", nil, s.lang.T("flag.exclude"))
	flags.StringArrayVar(&request.Include, "include", nil, s.lang.T("flag.include"))
	flags.BoolVar(&dryRun, "dry-run", false, s.lang.T("flag.dry-run"))
	return command
}

func (s *session) attach(ctx context.Context, request attach.Request) error {
	attached, err := s.Projects.Attach(ctx, request)
	if err != nil {
		return err
	}
	s.warn(attached.Problems)
	return s.print(attached, func() {
		s.say("cli.attached", "name", attached.Project.Name, "count", attached.Tools)
		s.saySubfolder(attached.Subfolder, attached.Project.Root)
		s.printProject(engine.NewProjectStatus(attached.Project, attached.Status, nil))
	})
}

func (s *session) previewAttach(ctx context.Context, request attach.Request) error {
	plan, err := s.Preview(ctx, request)
	if err != nil {
		return err
	}
	return s.print(plan, func() { s.printPlan(plan) })
}

func (s *session) printPlan(plan engine.Preview) {
	s.line(plan.Project.Slug + "  " + plan.Project.Root)
	s.saySubfolder(plan.Subfolder, plan.Project.Root)
	if plan.Resumes {
		s.say("attach.resumes")
	}
	if plan.NewIndex {
		s.printWrites(plan.Plan)
		s.printEstimate(plan)
	} else {
		s.say("cli.plan_existing", "count", plan.Entries)
		s.printReading(plan.Reading)
	}
	for _, nested := range plan.Nested {
		s.say("attach.nested", "path", strconv.Quote(nested.Path))
	}
	for _, skill := range plan.Skills {
		s.say("attach.skill", "path", skill)
	}
	for _, file := range plan.Rows {
		s.lines("\n" + file.Diff)
		if file.Problem != nil {
			s.lines(file.Problem.Text(s.lang))
		}
	}
}

func (s *session) saySubfolder(subfolder, root string) {
	if subfolder != "" {
		s.say("attach.subfolder", "folders", strconv.Quote(subfolder), "root", root)
	}
}

func (s *session) printWrites(plan attach.Plan) {
	s.say("cli.plan_writes", "files", strings.Join(append(plan.Creates, plan.Appends...), ", "))
	if plan.CopiesAgents {
		s.say("attach.copies_agents")
	}
	if plan.KeepsAgents {
		s.say("attach.keeps_agents")
	}
	for _, file := range plan.Ignored {
		s.say("attach.ignored", "path", file)
	}
}

func (s *session) printEstimate(plan engine.Preview) {
	if plan.NoEstimate != nil {
		s.say("attach.no_estimate")
		s.lines(plan.NoEstimate.Text(s.lang))
		return
	}
	s.say("cli.plan_cost", "locale", plan.Locale, "files", plan.Files, "tokens", plan.Cost.Tokens, "minutes", plan.Cost.Minutes)
	s.printForecast(plan.Cost)
	s.printReading(plan.Reading)
	for _, file := range plan.Generated {
		if !file.Included {
			s.say("cli.plan_generated", "path", strconv.Quote(file.Path))
		}
	}
	for _, file := range plan.Secret {
		s.say("cli.plan_secret", "path", strconv.Quote(file))
	}
	if plan.OverBudget {
		s.say("cli.plan_over_budget", "tokens", plan.IndexTokens, "budget", plan.TokenBudget)
	}
}

func (s *session) detachCommand() *cobra.Command {
	var undoSetup bool
	command := newCommand("detach PROJECT", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		report, err := s.Detach(ctx, args[0], undoSetup)
		if err != nil {
			return err
		}
		s.warn(report.Problems)
		return s.print(report, func() { s.say("cli.detached", "project", args[0]) })
	})
	command.Flags().BoolVar(&undoSetup, "undo-setup", false, s.lang.T("flag.undo-setup"))
	return command
}
