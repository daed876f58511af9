package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/state"
)

func init() {
	register(statusCommand)
	register(checkCommand)
}

func statusCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: s.lang.T("command.status"), Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			status, err := s.Status()
			if err != nil {
				return err
			}
			return s.printStatus(status)
		},
	}
}

func checkCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "check [PROJECT]", Short: s.lang.T("command.check"), Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			status, err := s.Check(command.Context(), optional(args))
			if err != nil {
				return err
			}
			if status.NeedsAttention() {
				s.exit = exitAttention
			}
			return s.printStatus(status)
		},
	}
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

func (s *session) printProject(p engine.ProjectStatus) {
	shown := string(p.Shown)
	if p.Paused {
		shown = "paused"
	}
	s.line(fmt.Sprintf("\n%s  [%s]  %s\n  %s", p.Slug, s.lang.T("state."+shown), oneLine(p.Root), oneLine(s.lang.Text(p.Summary))))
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
		s.line("    " + mark + " " + oneLine(path))
	}
}

// oneLine writes control characters as escapes, so that a file's name cannot pass for other
// lines of the report or reverse the text after it.
func oneLine(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
