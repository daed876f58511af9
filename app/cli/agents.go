package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"aocitray/backend/agents"
	"aocitray/backend/fault"
)

func init() { register(agentsCommand) }

func agentsCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "agents [AGENT]", Short: s.lang.T("command.agents"), Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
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
			return s.print(snippets[at], func() { s.line(snippets[at].Text) })
		},
	}
}

func (s *session) printSnippets(snippets []agents.Snippet) {
	for _, snippet := range snippets {
		s.line(s.lang.T("agents.add_to", "name", snippet.Name, "id", snippet.ID, "file", snippet.File))
		s.line("\n" + snippet.Text + "\n")
	}
}
