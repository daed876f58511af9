package engine

import (
	"context"

	"aocitray/backend/aoci"
	"aocitray/backend/author"
	"aocitray/backend/index"
	"aocitray/backend/project/attach"
)

// Preview is what attaching would do, and what the first build would then cost.
type Preview struct {
	attach.Plan
	Cost author.Cost `json:"cost"`
}

// Preview writes nothing outside our data folder.
func (e *Engine) Preview(ctx context.Context, request attach.Request) (Preview, error) {
	plan, err := e.Projects.Preview(ctx, request)
	if err != nil {
		return Preview{}, err
	}
	if len(plan.Wanted) == 0 {
		return Preview{Plan: plan}, nil
	}
	program, err := e.Gate.Program(ctx)
	if err != nil {
		return Preview{}, err
	}
	// A set-up that was begun earlier may have a tag dictionary of its own.
	meta := index.At(plan.Project.Root).Bytes(aoci.MetaFile)
	rules, err := author.Rules(ctx, e.Store, program, plan.Locale, string(meta))
	if err != nil {
		return Preview{}, err
	}
	cost, err := e.Jobs.EstimateBuild(ctx, plan.Project.Root, plan.Wanted, rules)
	return Preview{Plan: plan, Cost: cost}, err
}
