package engine

import (
	"context"
	"slices"

	"aocitray/backend/author"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/project/repair"
	"aocitray/backend/scope"
	"aocitray/backend/search"
	"aocitray/backend/source"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ScopeOutlook is what a change of scope would do, and what the files that enter would cost.
type ScopeOutlook struct {
	scope.Outlook
	Cost author.Cost `json:"cost"`
}

// ForeseeScope writes nothing outside our data folder. With an empty change it shows the scope as it is.
func (e *Engine) ForeseeScope(ctx context.Context, p store.Project, change scope.Adjustment) (ScopeOutlook, error) {
	outlook, err := e.Repairs.ForeseeScope(ctx, p, change)
	if err != nil {
		return ScopeOutlook{}, err
	}
	config, err := index.At(p.Root).Config()
	if err != nil || len(outlook.Entering) == 0 {
		return ScopeOutlook{Outlook: outlook}, err
	}
	cost, err := e.Jobs.EstimateBuild(ctx, p.Root, config.Locale, outlook.Entering)
	return ScopeOutlook{Outlook: outlook, Cost: cost}, err
}

// ChangeScope carries out a change, and checks the project. What is made private is so at once,
// also during a job, and whatever aoci then says about the index.
func (e *Engine) ChangeScope(ctx context.Context, p store.Project, change scope.Adjustment, console repair.Console) (state.Status, error) {
	change, err := change.Clean(ctx, p.Root)
	if err != nil {
		return state.Status{}, err
	}
	if err := e.changePrivacy(ctx, p.Root, change); err != nil {
		return state.Status{}, err
	}
	status, err := e.Repairs.ChangeScope(ctx, p, change, console)
	if err != nil && len(change.Private) > 0 {
		return status, fault.New("private_still_indexed", "why", fault.From(err).Text(e.Store.Lang()))
	}
	return status, err
}

func (e *Engine) changePrivacy(ctx context.Context, root string, change scope.Adjustment) error {
	before, err := source.Private(ctx, root)
	if err != nil {
		return err
	}
	after := change.PrivateAfter(before)
	if slices.Equal(before, after) {
		return nil
	}
	err = source.SetPrivate(ctx, root, after)
	if err != nil || len(change.Private) == 0 {
		return err
	}
	// The search index holds the words of what it has read.
	return search.Forget(e.Store, root)
}

// LeaveOut takes files, folders and tables out of a project's index, and checks the project.
func (e *Engine) LeaveOut(ctx context.Context, p store.Project, names []string, console repair.Console) (state.Status, error) {
	if e.Gate.Reserved(p.Root) {
		return state.Status{}, fault.New(fault.ProjectBusy)
	}
	files := slices.DeleteFunc(slices.Clone(names), state.IsTable)
	tables := lists.Without(names, files)
	if len(tables) > 0 {
		if err := e.Databases.LeaveOutTables(ctx, p, tables); err != nil {
			return state.Status{}, err
		}
	}
	if len(files) == 0 {
		return e.Checks.Check(ctx, p, store.TriggerPerson)
	}
	return e.Repairs.LeaveOut(ctx, p, files, console)
}
