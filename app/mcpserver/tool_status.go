package mcpserver

import (
	"context"

	"aocitray/backend/platform/plainjson"
)

func init() {
	register(tool[struct{}]{
		Name:        "aoci_status",
		Description: "The index's last known state and drift, at once, and the command line of aoci itself.",
		Run: func(ctx context.Context, call toolCall, _ struct{}) (string, error) {
			return plainjson.Line(call.StatusForAgent(ctx, call.Project, call.Gateway.Program))
		},
	})
}
