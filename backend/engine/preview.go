package engine

import (
	"context"

	"aocitray/backend/author"
	"aocitray/backend/project/attach"
	"aocitray/backend/spend"
)

// Preview is what attaching would do, and what the first build would then cost.
type Preview struct {
	attach.Plan
	Cost author.Cost `json:"cost"`
	// Reading is for the index as it is, or as a first build would leave it.
	Reading spend.ReadingCost `json:"reading"`
}

// Preview writes nothing outside our data folder.
func (e *Engine) Preview(ctx context.Context, request attach.Request) (Preview, error) {
	plan, err := e.Projects.Preview(ctx, request)
	if err != nil {
		return Preview{}, err
	}
	indexTokens := int64(plan.IndexTokens)
	if !plan.NewIndex {
		indexTokens = spend.IndexTokens(plan.Project.Root)
	}
	preview := Preview{Plan: plan, Reading: e.readingCost(indexTokens)}
	if len(plan.Wanted) == 0 {
		return preview, nil
	}
	preview.Cost, err = e.costOf(ctx, plan.Project.Root, plan.Locale, plan.Wanted)
	return preview, err
}
