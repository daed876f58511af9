package attach

import (
	"context"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// Detach takes a project out of DSH and off our list. Its index and our backups of it stay.
// With undoSetup it also takes aoci's files out again, which is refused once there is an entry.
func (s *Service) Detach(ctx context.Context, p store.Project, undoSetup bool) (report dsh.Report, err error) {
	err = s.checks.HoldIdle(ctx, p.Root, func() error {
		if undoSetup && !s.CanUndoSetup(p) {
			return fault.New("setup_not_undoable")
		}
		report, err = s.detachHeld(ctx, p, undoSetup)
		return err
	})
	return report, err
}

func (s *Service) detachHeld(ctx context.Context, p store.Project, undoSetup bool) (dsh.Report, error) {
	// Paused first: if we are interrupted, the project is still there to be detached again.
	report, err := s.pause(ctx, p)
	if err != nil {
		return report, err
	}
	if err := s.rowsLeftBehind(p, report); err != nil {
		return report, err
	}
	if undoSetup {
		if err := s.setups.Undo(ctx, p.Root); err != nil {
			return report, err
		}
	}
	return report, s.delist(p)
}

// pause also takes the project's rows out of DSH.
func (s *Service) pause(ctx context.Context, p store.Project) (dsh.Report, error) {
	if err := s.store.UpdateProject(p.Slug, func(p *store.Project) { p.Paused = true }); err != nil {
		return dsh.Report{}, err
	}
	return s.dsh.Sync(ctx)
}

// CanUndoSetup reports whether we set the project up and no entry has been written since.
func (s *Service) CanUndoSetup(p store.Project) bool { return s.setups.CanUndo(p.Root) }

// rowsLeftBehind returns the reason why a row that only p needed could not be taken out.
// The project then stays listed, or nothing would be left to detach again.
func (s *Service) rowsLeftBehind(p store.Project, report dsh.Report) error {
	failure := slices.IndexFunc(report.Problems, func(problem *fault.Error) bool { return problem.Code != fault.DSHRowKept })
	if failure < 0 {
		return nil
	}
	changes, _ := s.store.Changes.Read()
	projects, _ := s.store.Projects.Read()
	// The shared row goes with the last project that is not paused.
	isLast := !slices.ContainsFunc(projects.Items, func(other store.Project) bool { return !other.Paused })
	shouldBeGone := func(row store.Change) bool { return isLast || row.Project == p.Slug }
	if slices.ContainsFunc(changes.OfKind(store.ChangeRow), shouldBeGone) {
		return report.Problems[failure]
	}
	return nil
}

func (s *Service) delist(p store.Project) error {
	if err := s.forgetStatus(p.Slug); err != nil {
		return err
	}
	err := s.store.Projects.Update(func(projects *store.Projects) {
		projects.Items = slices.DeleteFunc(projects.Items, func(other store.Project) bool { return other.Slug == p.Slug })
	})
	if err != nil || index.At(p.Root).Has(aoci.RootFile) {
		return err
	}
	// The journal goes last, so that an undo that was interrupted can be repeated.
	return s.setups.Forget(p.Root)
}

func (s *Service) forgetStatus(slug string) error {
	return s.store.States.Update(func(states *store.States) { delete(states.Projects, slug) })
}
