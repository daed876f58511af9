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
			status, err := call.Check(ctx, call.Project, store.TriggerAgent)
			if err != nil {
				return "", err
			}
			return asJSON(newReport(call, status))
		},
	})
}
