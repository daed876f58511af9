package mcpserver

import (
	"context"
	"log/slog"

	"aocitray/backend/store"
)

func init() {
	register(tool[struct{}]{
		Name:        "aoci_check",
		Description: "Checks the index now, and gives the verdict and the next step. Use it wherever aoci asks for Verify, Check or Guide.",
		Run:         check,
	})
}

func check(ctx context.Context, call toolCall, _ struct{}) (string, error) {
	failed := call.Gateway.Checking(call.Project)
	status, err := call.Checks.Check(ctx, call.Project, store.TriggerAgent)
	if err != nil {
		failed()
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("could not store a check", "project", call.Project.Slug, "error", err)
		status, err = call.CheckUnrecorded(ctx, call.Project, call.Gateway.Program)
	}
	if err != nil {
		return "", err
	}
	return asJSON(newReport(call, status))
}
