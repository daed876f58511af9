package mcpserver

import (
	"context"

	"aocitray/backend/database"
)

type impactArguments struct {
	Table string `json:"table" jsonschema:"orders or public.orders"`
}

func init() {
	register(tool[struct{}]{
		Name:        "aoci_status",
		Description: "The index's last known state and drift, at once, and the command line of aoci itself.",
		Run: func(ctx context.Context, call toolCall, _ struct{}) (any, error) {
			return call.StatusForAgent(ctx, call.Project, call.Gateway.Program), nil
		},
	})
	register(tool[struct{}]{
		Name:        "aoci_check",
		Description: "Checks the index now, and gives the verdict and the next step. Use it wherever aoci asks for Verify, Check or Guide.",
		Run: func(ctx context.Context, call toolCall, _ struct{}) (any, error) {
			return call.CheckForAgent(ctx, call.Project, call.Gateway)
		},
	})
	register(tool[impactArguments]{
		Name:        "aoci_impact",
		Description: "Lists the code that a change to a database table would touch, nearest first, by the index's relations.",
		Listed:      database.AnyHasSources,
		Run: func(ctx context.Context, call toolCall, args impactArguments) (any, error) {
			return call.ImpactForAgent(ctx, call.Project, args.Table, call.Gateway.Program)
		},
	})
}
