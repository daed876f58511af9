package repair

import (
	"cmp"
	"context"
	"fmt"

	"aocitray/backend/project/check"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ChangeDatabases runs work that changes a project's databases while no check reads them, and
// then checks the project. It does not connect again: work has stored what it found, even if it failed.
func (s *Service) ChangeDatabases(ctx context.Context, p store.Project, work func() error) (state.Status, error) {
	var outcome check.Outcome
	err := s.checks.Hold(ctx, p.Root, func() (err error) {
		before := s.databaseFacts(p)
		failure := work()
		if failure != nil && s.databaseFacts(p) == before {
			return failure
		}
		outcome, err = s.checks.CheckHeld(ctx, p)
		return cmp.Or(failure, err)
	})
	return outcome.Status, err
}

func (s *Service) databaseFacts(p store.Project) string {
	return fmt.Sprint(s.databases.Verdict(p))
}
