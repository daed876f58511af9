package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/atlas"
	"aocitray/backend/store"
)

func (s *session) entriesCommand() *cobra.Command {
	return newCommand("entries PROJECT [PATH]", cobra.RangeArgs(1, 2), s.onProjectOrWorktree(s.listEntries))
}

func (s *session) listEntries(ctx context.Context, p store.Project, args []string) error {
	entries, err := atlas.Inspect(ctx, p.Root, optional(args))
	if err != nil {
		return err
	}
	return s.print(map[string]any{"entries": entries}, func() { s.printEntries(entries) })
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
