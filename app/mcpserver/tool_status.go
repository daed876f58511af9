package mcpserver

import "context"

func init() {
	register(tool[struct{}]{
		Name:        "aoci_status",
		Description: "The index's last known state and drift, at once, and the command line of aoci itself.",
		Run: func(ctx context.Context, call toolCall, _ struct{}) (string, error) {
			return asJSON(call.StatusForAgent(ctx, call.Project, call.Gateway.Program))
		},
	})
}
