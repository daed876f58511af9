package engine

import (
	"context"

	"aocitray/backend/author"
	"aocitray/backend/project/panel"
	"aocitray/backend/store"
)

// ProjectDetail is what a project's page shows beyond the snapshot.
type ProjectDetail struct {
	// Runs come oldest first.
	Runs         []store.Run `json:"runs"`
	CanUndoSetup bool        `json:"can_undo_setup"`
	// HasPanel is true when panel.open can be offered.
	HasPanel bool `json:"has_panel"`
	// Prompt is the text of "Copy the prompt for DSH".
	Prompt string `json:"prompt"`
}

// ProjectDetail gathers what a project's page shows beyond the snapshot.
func (e *Engine) ProjectDetail(ctx context.Context, p store.Project) (ProjectDetail, error) {
	if err := e.Checks.NoticeCommit(ctx, p); err != nil {
		return ProjectDetail{}, err
	}
	states, err := e.Store.States.Read()
	if err != nil {
		return ProjectDetail{}, err
	}
	runs, err := e.History.Runs(p)
	return ProjectDetail{
		Runs: e.Spending.Priced(runs...), CanUndoSetup: e.Projects.CanUndoSetup(p), HasPanel: panel.Offered(e.Release.Recorded()),
		Prompt: author.Prompt(e.Store.Lang(), p, states.Of(p.Slug)),
	}, err
}
