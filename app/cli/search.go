package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/search"
)

func init() {
	register(func(s *session) *cobra.Command {
		var where string
		request := search.Question{Keep: time.Minute} // Giving memory back would only delay the exit.
		command := &cobra.Command{
			Use: "search [--repo PATH] -- QUERY", Short: s.lang.T("command.search"),
			RunE: func(command *cobra.Command, args []string) error {
				if !paths.Exists(where) {
					if p, err := s.Store.Project(where); err == nil {
						where = p.Root
					}
				}
				repo, err := git.Open(command.Context(), where)
				if err != nil {
					return err
				}
				request.Root, request.Query = repo.Root, strings.Join(args, " ")
				answer, err := search.Search(command.Context(), s.Store, request)
				// The codes of search's own are all about what was typed.
				if strings.HasPrefix(fault.Code(err), "search_") {
					s.fail(fault.From(err))
					s.exit = exitUsage
					return nil
				}
				if err != nil {
					return err
				}
				return s.print(answer, func() { s.printFound(answer.Results) })
			},
		}
		command.Flags().StringVar(&where, "repo", ".", s.lang.T("flag.search_repo"))
		command.Flags().IntVar(&request.Limit, "limit", search.DefaultLimit, s.lang.T("flag.search_limit"))
		return command
	})
}

func (s *session) printFound(results []search.Hit) {
	if len(results) == 0 {
		s.say("search.nothing")
	}
	for _, result := range results {
		s.line(strings.TrimSpace(fmt.Sprintf("%s:%d-%d  %s", result.Path, result.StartLine, result.EndLine, result.Symbol)))
		var reasons []string
		for _, reason := range result.Why {
			reasons = append(reasons, s.lang.T("search.why."+reason.Signal, "detail", reason.Detail))
		}
		s.line("  " + strings.Join(reasons, " · "))
		if result.Entry != "" {
			s.line("  " + result.Entry)
		}
		for i, line := range strings.Split(result.Excerpt, "\n") {
			s.line(fmt.Sprintf("%7d  %s", result.ExcerptLine+i, line))
		}
		s.line("")
	}
}
