package mcpserver

import (
	"context"
	"time"

	"aocitray/backend/search"
)

const (
	keepSearchIndex = 10 * time.Minute
	// DSH damages a result of over 50,000 bytes.
	maxSearchAnswer = 40_000
)

type searchArguments struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty"`
}

func init() {
	register(tool[searchArguments]{
		Name:        "repo_search",
		Description: "Ranks the files to read for a task, question or identifier, with excerpts. Needs no AOCI index. Use the code's own language.",
		Run: func(ctx context.Context, call toolCall, args searchArguments) (string, error) {
			answer, err := search.Search(ctx, call.Store, search.Question{
				Root: call.Project.Root, Query: args.Query, Limit: args.Limit, Keep: keepSearchIndex,
			})
			if err != nil {
				return "", err
			}
			for {
				text, err := asJSON(answer)
				if err != nil || len(text) <= maxSearchAnswer {
					return text, err
				}
				answer.Results = answer.Results[:len(answer.Results)-1]
			}
		},
	})
}
