package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/search"
)

func (s *session) searchCommand() *cobra.Command {
	var where string
	// The index is kept past the end of the command, because giving its memory back would only delay the exit.
	question := search.Question{Keep: time.Minute}
	command := newCommand("search [--repo PATH] -- QUERY", cobra.ArbitraryArgs, func(ctx context.Context, words []string) error {
		question.Query = strings.Join(words, " ")
		return s.search(ctx, where, question)
	})
	command.Flags().StringVar(&where, "repo", ".", s.lang.T("flag.search_repo"))
	command.Flags().IntVar(&question.Limit, "limit", search.DefaultLimit, s.lang.T("flag.search_limit"))
	return command
}

func (s *session) search(ctx context.Context, where string, question search.Question) error {
	repo, err := git.Open(ctx, s.folderOf(where))
	if err != nil {
		return err
	}
	question.Root = repo.Root
	hits, err := search.Search(ctx, s.Store, question)
	// All of search's own codes are about what was typed.
	if strings.HasPrefix(fault.Code(err), "search_") {
		return s.misused(err)
	}
	if err != nil {
		return err
	}
	return s.print(hits, func() {
		s.printFound(hits.Results)
		if len(hits.NotCovered) > 0 {
			s.say("search.not_covered")
			s.printPaths("·", hits.NotCovered)
			s.say("search.not_covered.next")
		}
	})
}

// folderOf takes a name for a path if there is such a path, and else for a project.
func (s *session) folderOf(name string) string {
	if paths.Exists(name) {
		return name
	}
	p, err := s.Store.Project(name)
	if err != nil {
		return name
	}
	return p.Root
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
		s.blankLine()
	}
}
