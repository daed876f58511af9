package engine

import (
	"context"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/platform/lists"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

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
