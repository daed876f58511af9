package mcpserver

import (
	"context"

	"aocitray/backend/platform/plainjson"
)

func init() {
	register(tool[struct{}]{
		Name:        "aoci_check",
		Description: "Checks the index now, and gives the verdict and the next step. Use it wherever aoci asks for Verify, Check or Guide.",
		Run: func(ctx context.Context, call toolCall, _ struct{}) (string, error) {
			report, err := call.CheckForAgent(ctx, call.Project, call.Gateway)
			if err != nil {
				return "", err
			}
			return plainjson.Line(report)
		},
	})
}
