package api

import (
	"context"

	"aocitray/backend/desktop"
	"aocitray/backend/engine"
	"aocitray/backend/project/repair"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ScopeRequest changes what a project's index covers.
type ScopeRequest struct {
	ProjectRef
	scope.Adjustment
}

// ApplyScopeRequest applies a pending edit. TestsNeedNoReview answers the fault scope_tests_pending.
type ApplyScopeRequest struct {
	ProjectRef
	TestsNeedNoReview bool `json:"tests_need_no_review,omitempty"`
}

// Where aoci wants an approval, the operations that change the scope open a console and wait.
func init() {
	// "change_scope". With no change, the preview is the scope as it is.
	registerForProject("scope.preview", func(ctx context.Context, e *engine.Engine, p store.Project, request ScopeRequest) (engine.ScopeOutlook, error) {
		return e.ForeseeScope(ctx, p, request.Adjustment)
	})
	registerForProject("scope.change", func(ctx context.Context, e *engine.Engine, p store.Project, request ScopeRequest) (state.Status, error) {
		return e.ChangeScope(ctx, p, request.Adjustment, desktop.Console)
	})
	// "review_scope".
	registerForProject("index.scope_edit", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (repair.PendingEdit, error) {
		return e.Repairs.ScopeEdit(ctx, p)
	})
	registerForProject("index.apply_scope", func(ctx context.Context, e *engine.Engine, p store.Project, request ApplyScopeRequest) (state.Status, error) {
		return e.Repairs.ApplyScope(ctx, p, request.TestsNeedNoReview, desktop.Console)
	})
	// The answer to the fault tests_deletion_unstaged, after which the tests are acknowledged again.
	registerForProject("index.stage_deleted_tests", func(ctx context.Context, e *engine.Engine, p store.Project, request RunRequest) (None, error) {
		return None{}, e.Repairs.StageDeletedTests(ctx, p, request.RunID)
	})
}
