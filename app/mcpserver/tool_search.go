package mcpserver

import (
	"context"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/notes"
	"aocitray/backend/search"
)

const keepSearchIndex = 10 * time.Minute

type searchArguments struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty"`
}

func init() {
	register(tool[searchArguments]{
		Name:        "repo_search",
		Description: "Ranks the files to read for a task, question or identifier, with excerpts. Needs no AOCI index. Use the code's own language.",
		Run: func(ctx context.Context, call toolCall, args searchArguments) (any, error) {
			hits, err := search.Search(ctx, call.Store, search.Question{
				Root: call.Project.Root, Query: args.Query, Limit: args.Limit, Keep: keepSearchIndex,
			})
			if err != nil {
				return nil, err
			}
			answer := withNotes(ctx, call, hits)
			for len(answer.Results) > 0 && isTooLong(answer) {
				answer.Results = answer.Results[:len(answer.Results)-1]
			}
			return answer, nil
		},
	})
}

// searchAnswer is search.Hits, with the notes about each file.
type searchAnswer struct {
	Results []hitWithNotes `json:"results"`
	search.Hits
	Caution string `json:"caution,omitempty"`
	// NotesProblem says why notes are missing. The search itself is still good.
	NotesProblem string `json:"notes_problem,omitempty"`
}

type hitWithNotes struct {
	search.Hit
	Notes []shownNote `json:"notes,omitempty"`
}

func withNotes(ctx context.Context, call toolCall, hits search.Hits) searchAnswer {
	answer := searchAnswer{Results: []hitWithNotes{}, Hits: hits}
	var files []string
	for _, hit := range hits.Results {
		files = append(files, hit.Path)
	}
	byFile, err := call.Notes.Of(call.Project).OfFiles(ctx, files)
	if err != nil {
		answer.NotesProblem = fault.From(err).Text(call.Store.Lang())
	}
	for _, hit := range hits.Results {
		shown := worthShowing(byFile[hit.Path])
		if len(shown) > 0 {
			answer.Caution = notes.Caution
		}
		answer.Results = append(answer.Results, hitWithNotes{hit, shown})
	}
	return answer
}
