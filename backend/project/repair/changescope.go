package repair

import (
	"context"
	"path/filepath"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/paths"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ForeseeScope previews ChangeScope.
func (s *Service) ForeseeScope(ctx context.Context, p store.Project, change scope.Adjustment) (scope.Outlook, error) {
	change, err := change.Clean(ctx, p.Root)
	if err != nil {
		return scope.Outlook{}, err
	}
	repo, err := s.gate.Repo(ctx, p.Root)
	if err != nil {
		return scope.Outlook{}, err
	}
	return scope.NewSurveyor(s.store, repo.Program).Foresee(ctx, p.Root, change)
}

// ChangeScope leaves folders and files out of the index, or takes them back in. To the index, a
// private path is one more that is left out.
func (s *Service) ChangeScope(ctx context.Context, p store.Project, change scope.Adjustment, console Console) (state.Status, error) {
	return s.editScope(ctx, p, console, func() (scope.RuleEdit, error) {
		outlook, err := s.ForeseeScope(ctx, p, change)
		if err == nil && outlook.Problem != nil {
			err = outlook.Problem
		}
		return outlook.Edit, err
	})
}

// LeaveOut takes files or folders out of the index's scope. aoci allows that by itself for files
// that came after its scan. For the others it wants an approval typed, in the console.
func (s *Service) LeaveOut(ctx context.Context, p store.Project, names []string, console Console) (state.Status, error) {
	change, err := scope.Adjustment{LeaveOut: names}.Clean(ctx, p.Root)
	if err != nil {
		return state.Status{}, err
	}
	return s.editScope(ctx, p, console, func() (scope.RuleEdit, error) { return scope.LeavingOut(p.Root, change.LeaveOut) })
}

// editScope decides on the edit only once the project is held, so that no other edit can outdate it.
func (s *Service) editScope(ctx context.Context, p store.Project, console Console, decide func() (scope.RuleEdit, error)) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		before, err := s.checkAtRest(ctx, p)
		if err != nil {
			return err
		}
		// aoci applies all pending edits as one, and the person has not seen the earlier one.
		if before.Status.Next == state.ActionReviewScope {
			return fault.New("leave_out_scope_pending")
		}
		edit, err := decide()
		if err != nil || edit.IsEmpty() {
			return err
		}
		return s.makeEdit(ctx, p.Root, edit, console)
	})
}

// makeEdit applies an edit along with any that is pending. The files that it leaves out then lose
// their entries, which the backups and the memory of entries still hold.
func (s *Service) makeEdit(ctx context.Context, root string, edit scope.RuleEdit, console Console) error {
	var leaves []string
	err := edit.Make(ctx, s.gate, root, func() error {
		return s.store.WithScratch(func(scratch string) (err error) {
			leaves, err = s.applyScope(ctx, root, scratch, console)
			return err
		})
	})
	if err != nil {
		return scopeFault(err)
	}
	described, err := describedAmong(root, leaves)
	if err != nil || len(described) == 0 {
		return err
	}
	return s.removeEntries(ctx, root, described)
}

// describedAmong picks the files that have an entry. It passes over deleted ones, which may have been renamed.
func describedAmong(root string, files []string) (described []string, err error) {
	entries, err := index.At(root).Entries()
	for _, entry := range entries {
		if slices.Contains(files, entry.Path) && paths.Exists(filepath.Join(root, entry.Path)) {
			described = append(described, entry.Path)
		}
	}
	return described, err
}
