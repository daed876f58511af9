package api

import (
	"context"

	"aocitray/backend/desktop"
	"aocitray/backend/engine"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// RestoreRequest names one of index.versions.
type RestoreRequest struct {
	ProjectRef
	Source repair.VersionSource `json:"source"`
	ID     string               `json:"id"`
}

// The next steps of a project. Each has a preview that the person sees first, and ends with a check.
func init() {
	// "review_tests": show the tests of project.changes, then pass its run id.
	registerForProject("index.acknowledge_tests", func(ctx context.Context, e *engine.Engine, p store.Project, request RunRequest) (state.Status, error) {
		return e.Repairs.AcknowledgeTests(ctx, p, request.RunID)
	})
	// "remove_orphans": those that look renamed cannot be removed.
	registerForProject("index.orphans", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) ([]repair.Orphan, error) {
		return e.Repairs.Orphans(p)
	})
	registerForProject("index.remove_orphans", func(ctx context.Context, e *engine.Engine, p store.Project, request FilesRequest) (state.Status, error) {
		return e.Repairs.RemoveOrphans(ctx, p, request.Files)
	})
	// "restore_index", and the way to take a scope edit back.
	registerForProject("index.versions", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) ([]repair.RestorePoint, error) {
		return e.Repairs.Versions(ctx, p)
	})
	registerForProject("index.restore", func(ctx context.Context, e *engine.Engine, p store.Project, request RestoreRequest) (state.Status, error) {
		return e.Repairs.Restore(ctx, p, request.Source, request.ID)
	})
	// "show_index".
	registerForProject("index.show", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (state.Status, error) {
		return e.Repairs.ShowIndex(ctx, p)
	})
	// "adopt_index".
	registerForProject("index.adopt", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (state.Status, error) {
		return e.Repairs.AdoptIndex(ctx, p)
	})
	// The cure "leave_out" of a job's obstacles. Where aoci wants an approval, a console opens and this waits.
	registerForProject("index.leave_out", func(ctx context.Context, e *engine.Engine, p store.Project, request FilesRequest) (state.Status, error) {
		return e.LeaveOut(ctx, p, request.Files, desktop.Console)
	})
	// "locate_folder".
	registerForProject("project.locate", func(ctx context.Context, e *engine.Engine, p store.Project, request ProjectPathRequest) (state.Status, error) {
		return e.Projects.Locate(ctx, p, request.Path)
	})
	// Offered while a project has "moved_from".
	registerForProject("project.undo_locate", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (state.Status, error) {
		return e.Projects.UndoLocate(ctx, p)
	})
}
