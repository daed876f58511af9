package mcpserver

import (
	"context"
	"slices"

	"aocitray/backend/database"
	"aocitray/backend/store"
)

type impactArgs struct {
	Table string `json:"table" jsonschema:"orders or public.orders"`
}

// Each file carries its chain of relations, and the answer must stay well within DSH's limit.
const impactBytes = 40_000

func init() {
	register(tool[impactArgs]{
		Name:        "aoci_impact",
		Description: "Lists the code that a change to a database table would touch, nearest first, by the index's relations.",
		Listed: func(s *store.Store, projects []store.Project) bool {
			return slices.ContainsFunc(projects, database.New(s, nil).HasSources)
		},
		Run: func(ctx context.Context, call toolCall, args impactArgs) (string, error) {
			impact, err := database.New(call.Store, call.Gateway.Program).Impact(ctx, call.Project, args.Table)
			if err != nil {
				return "", err
			}
			for {
				text, err := asJSON(impact)
				if len(text) <= impactBytes || len(impact.Files)+len(impact.Related) == 0 {
					return text, err
				}
				impact.Files, impact.Related = impact.Files[:len(impact.Files)/2], impact.Related[:len(impact.Related)/2]
			}
		},
	})
}
