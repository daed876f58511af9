package check

import (
	"context"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ConflictProblem says what stands in the way when aoci's files are in conflict, and is nil when
// they are not. The person's own conflicts come first, because entries are chosen by the files' bytes.
func ConflictProblem(conflict index.Conflict) *fault.Error {
	switch {
	case len(conflict.Index) == 0:
		return nil
	case len(conflict.Others) > 0:
		return fault.New(fault.ConflictsComeFirst, "files", someOf(conflict.Others))
	}
	return fault.New(fault.IndexConflict)
}

// conflicted is a verdict that needs no aoci, which would only call the files damaged.
func conflicted(problem *fault.Error) verdict {
	if problem.Code == fault.ConflictsComeFirst {
		return broken(problem, state.ActionCheck)
	}
	return broken(problem, state.ActionCombine)
}

// NoticeGit keeps the stored status true after one of Git's moves. It is quick, and runs no aoci.
func (s *Service) NoticeGit(ctx context.Context, p store.Project) error {
	if err := s.noticeConflict(ctx, p); err != nil {
		return err
	}
	return s.NoticeCommit(ctx, p)
}

func (s *Service) noticeConflict(ctx context.Context, p store.Project) error {
	states, err := s.store.States.Read()
	// A check or a repair that is at work ends by storing a status, and then we are told again.
	if err != nil || s.Occupied(p) {
		return err
	}
	conflict, gitFailure := index.At(p.Root).Conflict(ctx)
	if gitFailure != nil {
		return nil //nolint:nilerr // The next check names whatever is wrong with Git.
	}
	last, problem := states.Of(p.Slug), ConflictProblem(conflict)
	if problem != nil {
		if last.Problem != nil && last.Problem.Error() == problem.Error() {
			return nil
		}
		_, err := s.Check(ctx, p, store.TriggerEdits)
		return err
	}
	if last.Problem == nil || last.Problem.Code != fault.IndexConflict && last.Problem.Code != fault.ConflictsComeFirst {
		return nil
	}
	// The person has ended the conflict in some other way. Only aoci can say what that left.
	return s.store.UpdateStatus(p.Slug, func(status *state.Status) {
		if status.RunID == last.RunID {
			status.State, status.Alarm = state.Unchecked, false
		}
	})
}
