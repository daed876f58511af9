package mcpserver

import (
	"context"
	"log/slog"
	"os"

	"aocitray/backend/project"
	"aocitray/backend/state"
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
	status, err := call.Projects.Check(ctx, call.Project, store.TriggerAgent)
	if err != nil {
		failed()
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("could not store a check", "project", call.Project.Slug, "error", err)
		status, err = checkUnrecorded(ctx, call)
	}
	if err != nil {
		return "", err
	}
	return asJSON(newReport(call, status))
}

// checkUnrecorded is for a data folder that we may not write: DSH's sandbox keeps a shell out
// of it, and so does a newer AOCI Tray. The agent still needs its verdict.
func checkUnrecorded(ctx context.Context, call toolCall) (state.Status, error) {
	scratch, err := os.MkdirTemp("", "aoci-tray-check-")
	if err != nil {
		return state.Status{}, err
	}
	defer os.RemoveAll(scratch)
	return project.New(store.Open(scratch), call.Gateway.Program, call.DSH, call.Databases).Check(ctx, call.Project, store.TriggerAgent)
}
