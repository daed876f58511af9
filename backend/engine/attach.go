package engine

import (
	"context"
	"errors"

	"aocitray/backend/author"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/project/attach"
	"aocitray/backend/search"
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
	preview.Cost, err = e.Jobs.EstimateBuild(ctx, plan.Project.Root, plan.Locale, plan.Wanted)
	return preview, err
}

// ChosenFolder is one folder that the person wants added.
type ChosenFolder struct {
	attach.Request
	// Adopt replaces the hand-written DSH row that the folder was found in.
	Adopt bool `json:"adopt,omitempty"`
}

// Addition is what became of one choice.
type Addition struct {
	Path string `json:"path"`
	// Slug and Name are empty if Failure is set.
	Slug    string       `json:"slug"`
	Name    string       `json:"name"`
	Failure *fault.Error `json:"failure,omitempty"`
	// Problem is what could not be done in DSH's files, although the project was added.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Additions lists the choices that were tried, in their order.
type Additions []Addition

// Failure returns the first thing that went wrong, if anything did.
func (all Additions) Failure() *fault.Error {
	for _, addition := range all {
		if addition.Failure != nil {
			return addition.Failure
		}
	}
	return nil
}

// Add attaches the folders in turn. One that fails does not stop the others, but a cancel does.
func (e *Engine) Add(ctx context.Context, choices []ChosenFolder) Additions {
	additions := Additions{}
	for _, choice := range choices {
		if ctx.Err() != nil {
			break
		}
		additions = append(additions, e.add(ctx, choice))
	}
	return additions
}

func (e *Engine) add(ctx context.Context, choice ChosenFolder) Addition {
	attached, err := e.Projects.Attach(ctx, choice.Request)
	if err != nil {
		return Addition{Path: choice.Path, Failure: fault.From(err)}
	}
	added := Addition{Path: choice.Path, Slug: attached.Project.Slug, Name: attached.Project.Name}
	problems := attached.Problems
	if choice.Adopt {
		// The project is added by now, so it is too late to cancel.
		report, err := e.DSH.Adopt(context.WithoutCancel(ctx), attached.Project)
		added.Problem = fault.From(err)
		problems = report.Problems
	}
	if added.Problem == nil && len(problems) > 0 {
		added.Problem = problems[0]
	}
	return added
}

// Detach removes a project, with what we hold for it outside its folder.
func (e *Engine) Detach(ctx context.Context, slugOrPath string, undoSetup bool) (dsh.Report, error) {
	p, err := e.Store.Project(slugOrPath)
	if err != nil {
		return dsh.Report{}, err
	}
	report, err := e.Projects.Detach(ctx, p, undoSetup)
	if err != nil {
		return report, err
	}
	return report, errors.Join(e.Databases.ForgetSecrets(p.Slug), search.Forget(e.Store, p.Root))
}
