package engine

import (
	"context"

	"aocitray/backend/job"
	"aocitray/backend/project/attach"
)

// Preview is what attaching would do, and what the first build would then cost.
type Preview struct {
	attach.Plan
	Cost job.Cost `json:"cost"`
}

// Preview writes nothing outside our data folder.
func (e *Engine) Preview(ctx context.Context, request attach.Request) (Preview, error) {
	plan, err := e.Projects.Preview(ctx, request)
	if err != nil {
		return Preview{}, err
	}
	return Preview{Plan: plan, Cost: job.Estimate(plan.Files, plan.Lines)}, nil
}
