package engine

import (
	"context"
	"slices"

	"aocitray/backend/desktop/autostart"
	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// Changes lists what we wrote outside the data folder and the repositories.
// The label of a kind is the catalogue key "change.<kind>".
func (e *Engine) Changes() ([]store.Change, error) {
	stored, err := e.Store.Changes.Read()
	changes := []store.Change{}
	for _, change := range e.DSH.Standing(stored.Items) {
		change.Data = nil // What it takes to undo a change can quote the person's own files.
		if change.Kind != store.ChangePatchFile {
			changes = append(changes, change)
		}
	}
	return changes, err
}

// Withdrawal is the outcome of Withdraw.
type Withdrawal struct {
	Undone []store.Change `json:"undone"`
	// Kept is the rows that are left to the person, an aoci that somebody's row still runs, and whatever could not be undone.
	Kept     []store.Change `json:"kept"`
	Problems []*fault.Error `json:"problems"`
}

// Withdraw undoes Changes. Repositories are never touched, and the projects stay listed, paused.
// With keepDirect each project is left a row that runs aoci without us, and so aoci stays.
func (e *Engine) Withdraw(ctx context.Context, keepDirect bool) (Withdrawal, error) {
	before, err := e.Changes()
	if err != nil {
		return Withdrawal{}, err
	}
	if len(e.Jobs.Running()) > 0 {
		return Withdrawal{}, fault.New(fault.ProjectBusy)
	}
	report, err := e.DSH.Withdraw(ctx, keepDirect)
	if err != nil {
		return Withdrawal{}, err
	}
	result := Withdrawal{Problems: append([]*fault.Error{}, report.Problems...)}
	// One step that fails does not stop the others.
	for _, err := range []error{
		e.pauseEverything(),
		autostart.Set(e.Store, self.Resident(), false),
		notify.Unregister(e.Store),
		e.Databases.ForgetSecrets(""),
		e.Projects.WithdrawTrust(ctx),
		e.removeUnusedAoci(ctx, before, len(report.Problems) > 0),
	} {
		if err != nil {
			result.Problems = append(result.Problems, fault.From(err))
		}
	}
	result.Kept, err = e.Changes()
	result.Undone = slices.DeleteFunc(before, func(c store.Change) bool {
		// A row that is left to the person changes its kind.
		return slices.ContainsFunc(result.Kept, func(kept store.Change) bool { return kept.Target == c.Target && kept.ID == c.ID })
	})
	return result, err
}

// pauseEverything keeps the next start from writing it all again.
func (e *Engine) pauseEverything() error {
	err := e.Store.Projects.Update(func(projects *store.Projects) {
		for i := range projects.Items {
			projects.Items[i].Paused = true
		}
	})
	if err != nil {
		return err
	}
	return e.Store.Settings.Update(func(settings *store.Settings) { settings.StartAtLogin = false })
}

// removeUnusedAoci keeps an aoci that a row still runs, or may run if some rows could not be taken out.
func (e *Engine) removeUnusedAoci(ctx context.Context, changes []store.Change, rowsLeft bool) error {
	var keep []string
	for _, change := range changes {
		if change.Kind == store.ChangeAoci && (rowsLeft || e.DSH.NamesProgram(change.Target)) {
			keep = append(keep, change.Target)
		}
	}
	return e.Release.Remove(ctx, keep...)
}
