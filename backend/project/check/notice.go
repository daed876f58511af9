package check

import (
	"context"

	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// NoticeCommit brings "uncommitted" up to date after the person has committed the index in their
// own Git client, or taken such a commit back. Neither changes a file of the project.
func (s *Service) NoticeCommit(ctx context.Context, p store.Project) error {
	states, err := s.store.States.Read()
	last := states.Of(p.Slug)
	if err != nil || last.Entries == 0 {
		return err
	}
	uncommitted, gitFailure := index.At(p.Root).Uncommitted(ctx)
	if uncommitted == last.Uncommitted || gitFailure != nil {
		return nil //nolint:nilerr // The next check names whatever is wrong with Git.
	}
	return s.store.UpdateStatus(p.Slug, func(status *state.Status) {
		// A check that has ended meanwhile knows better.
		if status.RunID == last.RunID {
			status.Uncommitted = uncommitted
		}
	})
}
