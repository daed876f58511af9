package check

import (
	"context"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// NoticeGit keeps the stored status true after Git has committed, staged, switched or merged.
// It is quick, and runs no aoci.
func (s *Service) NoticeGit(ctx context.Context, p store.Project) error {
	if err := s.noticeConflict(ctx, p); err != nil {
		return err
	}
	return s.NoticeCommit(ctx, p)
}

func (s *Service) noticeConflict(ctx context.Context, p store.Project) error {
	last, err := s.store.Status(p.Slug)
	// A check or a repair that is at work ends by storing a status, and then we are told again.
	if err != nil || s.Occupied(p) {
		return err
	}
	conflict, gitFailure := index.At(p.Root).Conflict(ctx)
	if gitFailure != nil {
		return nil //nolint:nilerr // The next check names whatever is wrong with Git.
	}
	var shown *fault.Error
	if last.Problem != nil && (last.Problem.Code == fault.IndexConflict || last.Problem.Code == fault.ConflictsComeFirst) {
		shown = last.Problem
	}
	found := ConflictProblem(conflict)
	switch {
	case found != nil && (shown == nil || shown.Error() != found.Error()):
		_, err := s.Check(ctx, p, store.TriggerEdits)
		return err
	case found == nil && shown != nil:
		// The person has ended the conflict in some other way. Only aoci can say what that left.
		return s.amend(p, last, func(status *state.Status) {
			status.State = state.Unchecked
			status.Alarm = false
		})
	}
	return nil
}

// NoticeCommit brings "uncommitted" up to date after the person has committed the index in their
// own Git client, or taken such a commit back. Neither changes a file of the project.
func (s *Service) NoticeCommit(ctx context.Context, p store.Project) error {
	last, err := s.store.Status(p.Slug)
	if err != nil || !worthSaving(index.At(p.Root), last.Entries) {
		return err
	}
	uncommitted, gitFailure := index.At(p.Root).Uncommitted(ctx)
	if uncommitted == last.Uncommitted || gitFailure != nil {
		return nil //nolint:nilerr // The next check names whatever is wrong with Git.
	}
	return s.amend(p, last, func(status *state.Status) { status.Uncommitted = uncommitted })
}

// worthSaving is false while there is nothing but the set-up, which can still be undone.
func worthSaving(files index.Files, entries int) bool {
	return entries > 0 || files.Has(store.TeamNotesFolder)
}

// amend changes the status that was read as last. A check that has ended meanwhile knows better.
func (s *Service) amend(p store.Project, last state.Status, change func(*state.Status)) error {
	return s.store.UpdateStatus(p.Slug, func(status *state.Status) {
		if status.RunID == last.RunID {
			change(status)
		}
	})
}
