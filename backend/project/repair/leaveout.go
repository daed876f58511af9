package repair

import (
	"context"
	"path/filepath"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// LeaveOut takes files or folders out of the index's scope. aoci allows that by itself for files
// that came after its scan. For the others it wants an approval typed, in the console.
func (s *Service) LeaveOut(ctx context.Context, p store.Project, names []string, console Console) (state.Status, error) {
	choices, err := scope.Choices{Exclude: names}.Clean()
	if err != nil {
		return state.Status{}, err
	}
	for _, name := range choices.Exclude {
		if !paths.Exists(filepath.Join(p.Root, name)) {
			return state.Status{}, fault.New("leave_out_unknown", "path", name)
		}
	}
	return s.repair(ctx, p, func() error {
		before, err := s.checkAtRest(ctx, p)
		if err != nil {
			return err
		}
		// aoci applies all pending edits as one, and the person has not seen the earlier one.
		if before.Status.Next == state.ActionReviewScope {
			return fault.New("leave_out_scope_pending")
		}
		return scope.LeaveOut(ctx, s.gate, p.Root, choices.Exclude, func() error {
			return s.withScratch(func(scratch string) error { return s.applyScope(ctx, p.Root, scratch, console) })
		})
	})
}
