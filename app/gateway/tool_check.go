package gateway

import (
	"context"

	"aocitray/backend/store"
)

func init() {
	register(tool[struct{}]{
		Name:        "aoci_check",
		Description: "Checks the index now, and gives the verdict and the next step. Use it wherever aoci asks for Verify, Check or Guide.",
		Run: func(ctx context.Context, call toolCall, _ struct{}) (string, error) {
			failed := call.Gateway.Checking(call.Project)
			status, err := call.Projects.Check(ctx, call.Project, store.TriggerAgent)
			if err != nil {
				failed()
				return "", err
			}
			return asJSON(newReport(call, status))
		},
	})
}
