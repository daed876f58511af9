package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func (s *session) statusCommand() *cobra.Command {
	return newCommand("status", cobra.NoArgs, func(context.Context, []string) error {
		status, err := s.Status()
		if err != nil {
			return err
		}
		return s.printStatus(status)
	})
}

func (s *session) checkCommand() *cobra.Command {
	return newCommand("check [PROJECT]", cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		status, err := s.Check(ctx, optional(args))
		if err != nil {
			return err
		}
		if status.NeedsAttention() {
			s.exit = exitAttention
		}
		return s.printStatus(status)
	})
}

func (s *session) printStatus(status engine.Overview) error {
	return s.print(status, func() {
		if status.Aoci.Path == "" {
			s.say("cli.no_aoci")
		} else {
			s.line("aoci " + status.Aoci.Version + "  " + status.Aoci.Path)
		}
		if len(status.Projects) == 0 {
			s.say("cli.no_projects")
		}
		for _, p := range status.Projects {
			s.printProject(p)
		}
	})
}

// printChecked ends a command that has changed a project, with the state that the check after it found.
func (s *session) printChecked(p store.Project, status state.Status) error {
	project := engine.NewProjectStatus(p, status, nil)
	return s.print(project, func() { s.printProject(project) })
}

func (s *session) printProject(p engine.ProjectStatus) {
	shown := string(p.Shown)
	if p.Paused {
		shown = "paused"
	}
	s.blankLine()
	s.line(fmt.Sprintf("%s  [%s]  %s", p.Slug, s.lang.T("state."+shown), p.Root))
	s.line("  " + s.lang.Text(p.Summary))
	const pathsShown = 5
	drift := p.Drift.Cut(pathsShown)
	s.printPaths("+", drift.Added)
	s.printPaths("~", drift.Changed)
	s.printPaths("-", drift.Removed)
	for _, source := range slices.Sorted(maps.Keys(p.DatabaseProblems)) {
		s.line("  " + source + ": " + p.DatabaseProblems[source].Text(s.lang))
	}
	if p.EditsSinceCheck > 0 {
		s.line("  " + s.lang.T("cli.edits", "count", p.EditsSinceCheck))
	}
	if p.Problem != nil {
		s.line("  → " + s.lang.Text(p.Problem.Next()))
	} else if p.Next != state.ActionNone {
		s.line("  → " + s.lang.T("action."+string(p.Next)))
	}
}

func (s *session) printPaths(mark string, paths []string) {
	for _, path := range paths {
		s.line("    " + mark + " " + path)
	}
}
