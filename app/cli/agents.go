package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"aocitray/backend/agents"
	"aocitray/backend/fault"
)

func (s *session) agentsCommand() *cobra.Command {
	return newCommand("agents [AGENT]", cobra.MaximumNArgs(1), func(_ context.Context, args []string) error {
		snippets, err := s.Snippets()
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return s.print(map[string]any{"agents": snippets}, func() { s.printSnippets(snippets) })
		}
		at := slices.IndexFunc(snippets, func(snippet agents.Snippet) bool { return snippet.ID == args[0] })
		if at < 0 {
			return s.misused(fault.New("agent_unknown", "agent", args[0]))
		}
		// The snippet alone, so that it can be piped to the clipboard.
		return s.print(snippets[at], func() { s.lines(snippets[at].Text) })
	})
}

func (s *session) printSnippets(snippets []agents.Snippet) {
	for _, snippet := range snippets {
		s.say("agents.add_to", "name", snippet.Name, "id", snippet.ID, "file", snippet.File)
		s.lines("\n" + snippet.Text + "\n")
	}
}
