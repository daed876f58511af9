package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/engine"
)

func (s *session) doctorCommand() *cobra.Command {
	return newCommand("doctor", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		diagnosis, err := s.Diagnose(ctx)
		if err != nil {
			return err
		}
		return s.print(diagnosis, func() { s.printDiagnosis(diagnosis) })
	})
}

func (s *session) printDiagnosis(d engine.Diagnosis) {
	s.printTool("Git", d.Git)
	s.printTool("aoci", d.Aoci)
	var fileFaults []diagnose.Connection
	for _, p := range d.Projects {
		fileFaults = append(fileFaults, p.Connections...)
	}
	fileFaults = slices.DeleteFunc(fileFaults, func(c diagnose.Connection) bool { return !isAboutFile(c) })
	for _, home := range d.Homes {
		stopped := slices.ContainsFunc(fileFaults, func(c diagnose.Connection) bool { return c.Home == home.Path })
		if home.Chosen && home.Exists {
			s.finding(!stopped, "DSH  "+home.Path+"  "+strings.Join(home.Profiles, ", "))
		} else if home.Chosen {
			s.finding(false, s.lang.T("cli.home_absent", "path", home.Path))
		}
	}
	for _, part := range d.Bridge.Parts {
		s.line("     " + s.lang.T("notify.line", "name", s.lang.Text(part.Label), "text", s.lang.Text(part.Why)))
	}
	// A fault in one of DSH's files stands in the way of many connections, and is told once.
	told := map[string]bool{}
	for _, c := range fileFaults {
		if text := s.describeConnection(c); !told[text] {
			told[text] = true
			s.finding(false, text)
		}
	}
	for _, p := range d.Projects {
		s.printProjectDiagnosis(p)
	}
}

func isAboutFile(c diagnose.Connection) bool {
	return c.State == diagnose.Unreadable || c.State == diagnose.Invalid
}

func (s *session) printProjectDiagnosis(p engine.ProjectDiagnosis) {
	own := slices.DeleteFunc(slices.Clone(p.Connections), isAboutFile)
	if len(own) > 0 || p.ResultsTooLarge {
		s.lines("\n" + p.Slug)
	}
	for _, c := range own {
		s.finding(c.OK, strings.TrimSpace(c.Profile+"  "+s.describeConnection(c)))
	}
	if p.ResultsTooLarge {
		s.finding(false, s.lang.T("cli.results_too_large"))
	}
}

func (s *session) describeConnection(c diagnose.Connection) string {
	if c.Problem != nil {
		return c.Problem.Text(s.lang)
	}
	text := s.lang.Text(c.Summary)
	if c.Remedy != "" {
		text += "  " + c.File + "  → " + s.lang.Text(c.RemedyLabel)
	}
	return text
}

func (s *session) printTool(name string, tool engine.Tool) {
	if tool.Problem != nil {
		s.finding(false, tool.Problem.Text(s.lang))
		return
	}
	s.finding(true, name+" "+tool.Version+"  "+tool.Path)
}

func (s *session) finding(ok bool, text string) {
	mark := "[!]  "
	if ok {
		mark = "[ok] "
	}
	s.lines(mark + text)
}
