package database

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Refresh checks each connected source and stores the outcome. It accepts nothing. A source that
// cannot be checked is a problem in the Verdict, not an error.
func (s *Service) Refresh(ctx context.Context, p store.Project) error {
	// A project without databases takes no lock.
	links, err := s.links(p)
	if len(links) == 0 {
		return err
	}
	unlock, err := s.lock(ctx, p.Slug)
	if err != nil {
		return err
	}
	defer unlock()
	links, err = s.links(p)
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(links)) {
		if links[id].Removed {
			continue
		}
		if _, _, err := s.check(ctx, p, links[id]); err != nil {
			slog.Info("database not checked", "project", p.Slug, "source", id, "code", fault.Code(err))
		}
	}
	if err := s.JoinTables(ctx, p); err != nil {
		slog.Warn("tables not added to the index", "project", p.Slug, "error", err)
	}
	return ctx.Err()
}

// check looks at one source and stores how that ended. The caller holds the lock.
func (s *Service) check(ctx context.Context, p store.Project, l link) (visit, review, error) {
	v, r, problem := s.lookAndRecord(ctx, p, &l)
	if problem == nil || ctx.Err() != nil {
		return v, r, problem
	}
	l.Outcome.Problem = fault.From(problem)
	l.Outcome.CheckedAt = time.Now()
	return v, r, cmp.Or(s.save(p, l), problem)
}

// lookAndRecord updates the link as far as it gets.
func (s *Service) lookAndRecord(ctx context.Context, p store.Project, l *link) (v visit, r review, err error) {
	c, err := s.connectionOf(ctx, p.Slug, *l)
	if err != nil {
		return v, r, err
	}
	v, err = s.visit(ctx, p, c, l.Proposed)
	if err != nil {
		return v, r, err
	}
	// The declaration may have come with a pull, or from an acceptance that a crash cut short.
	l.Proposed = l.Proposed && v.undeclared
	r, err = v.look(ctx)
	if err != nil {
		return v, r, err
	}
	*l, err = s.record(p, *l, r)
	if err != nil {
		return v, r, err
	}
	return v, r, v.restoreEvidence(ctx, r)
}

// restoreEvidence gives the repository the evidence of a schema that is already accepted. Git carries
// the acceptance but not the evidence, so a clone or a pull lacks it.
func (v visit) restoreEvidence(ctx context.Context, r review) error {
	if !r.Accepted || aoci.SavedSnapshot(v.project.Root, v.ID) == r.Snapshot {
		return nil
	}
	return v.gate.Change(ctx, v.project.Root, func(aoci.Repo) error { return v.saveEvidence(ctx) })
}
