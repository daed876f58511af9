package project

import (
	"cmp"
	"context"
	"fmt"

	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ChangeDatabases runs work that changes a project's databases while no check reads them, and
// then checks the project. It does not connect again: work has stored what it found, even if it failed.
func (s *Service) ChangeDatabases(ctx context.Context, p store.Project, work func() error) (status state.Status, err error) {
	err = s.holding(ctx, p.Root, func() error {
		before := s.databaseFacts(p)
		failure := work()
		if failure != nil && s.databaseFacts(p) == before {
			return failure
		}
		status, _, err = s.check(ctx, p, store.TriggerPerson, false)
		return cmp.Or(failure, err)
	})
	return status, err
}

func (s *Service) databaseFacts(p store.Project) string {
	return fmt.Sprint(s.databases.Verdict(p))
}
