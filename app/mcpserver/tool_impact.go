package mcpserver

import (
	"context"

	"aocitray/backend/database"
	"aocitray/backend/platform/plainjson"
)

type impactArgs struct {
	Table string `json:"table" jsonschema:"orders or public.orders"`
}

func init() {
	register(tool[impactArgs]{
		Name:        "aoci_impact",
		Description: "Lists the code that a change to a database table would touch, nearest first, by the index's relations.",
		Listed:      database.AnyHasSources,
		Run: func(ctx context.Context, call toolCall, args impactArgs) (string, error) {
			impact, err := call.ImpactForAgent(ctx, call.Project, args.Table, call.Gateway.Program)
			if err != nil {
				return "", err
			}
			return plainjson.Line(impact)
		},
	})
}
