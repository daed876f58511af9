package repair

import (
	"context"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// AcknowledgeTests records that the person has seen the test changes of a run, provided that
// no other test file has changed since.
func (s *Service) AcknowledgeTests(ctx context.Context, p store.Project, shownRunID string) (state.Status, error) {
	shown, err := s.history.Evidence(p, shownRunID)
	if err != nil {
		return state.Status{}, err
	}
	seen := shown.Tests.Paths()
	return s.repair(ctx, p, func() error {
		now, err := s.checkAtRest(ctx, p)
		if err != nil || !now.Report.Has("observed_pending") {
			return err
		}
		for _, file := range now.Evidence.Tests.Paths() {
			if !slices.Contains(seen, file) {
				return fault.New("review_outdated")
			}
		}
		return s.gate.Change(ctx, p.Root, func(repo aoci.Repo) error { return repo.AcknowledgeTests(ctx, personName()) })
	})
}
