package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/atlas"
)

func init() { register(entriesCommand) }

func entriesCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "entries PROJECT [PATH]", Short: s.lang.T("command.entries"), Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.ProjectOrWorktree(args[0])
			if err != nil {
				return err
			}
			under := ""
			if len(args) == 2 {
				under = args[1]
			}
			entries, err := atlas.Inspect(command.Context(), p.Root, under)
			if err != nil {
				return err
			}
			return s.print(map[string]any{"entries": entries}, func() { s.printEntries(entries) })
		},
	}
}

func (s *session) printEntries(entries []atlas.Inspected) {
	if len(entries) == 0 {
		s.say("entries.none")
	}
	for _, entry := range entries {
		s.line(entry.Path)
		s.line("  " + entry.Entry)
		if entry.State != atlas.Fresh {
			s.line("  ! " + s.lang.T("entries.state."+string(entry.State)))
		}
		if entry.Alike > 0 {
			s.line("  ! " + s.lang.T("entries.alike", "count", entry.Alike))
		}
		if len(entry.Gone) > 0 {
			s.line("  ! " + s.lang.T("entries.gone", "names", strings.Join(entry.Gone, ", ")))
		}
	}
}
