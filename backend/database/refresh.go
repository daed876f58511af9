package database

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// Refresh checks each connected source and stores the outcome. It accepts nothing. A source that
// cannot be checked is a problem in the Verdict, not an error.
func (s *Service) Refresh(ctx context.Context, p store.Project) error {
	if links, err := s.links(p); len(links) == 0 {
		return err
	}
	unlock, err := s.lock(ctx, p.Slug)
	if err != nil {
		return err
	}
	defer unlock()
	links, err := s.links(p)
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
	if err := s.bootstrap(ctx, p); err != nil {
		slog.Warn("tables not added to the index", "project", p.Slug, "error", err)
	}
	return ctx.Err()
}

// check looks at one source and stores how that ended. The caller holds the lock.
func (s *Service) check(ctx context.Context, p store.Project, l link) (v visit, r review, err error) {
	c, err := s.recall(ctx, p.Slug, l)
	if err == nil {
		v, err = s.visit(ctx, p, c, l.Proposed)
	}
	if err == nil {
		// The declaration may have come with a pull, or from an acceptance that a crash cut short.
		l.Proposed = l.Proposed && v.undeclared
		r, err = v.look(ctx)
	}
	if err == nil {
		l, err = s.record(p, l, r)
	}
	if err == nil {
		err = v.catchUp(ctx, r)
	}
	if err != nil && ctx.Err() == nil {
		l.Outcome.Problem, l.Outcome.CheckedAt = fault.From(err), time.Now()
		if err := s.save(p, l); err != nil {
			return v, r, err
		}
	}
	return v, r, err
}

// catchUp gives the repository the evidence of a schema that is already accepted. Git carries
// the acceptance but not the evidence, so a clone or a pull lacks it.
func (v visit) catchUp(ctx context.Context, r review) error {
	if !r.Accepted || aoci.SavedSnapshot(v.project.Root, v.ID) == r.Snapshot {
		return nil
	}
	return v.gate.Change(ctx, v.project.Root, func(aoci.Repo) error { return v.saveEvidence(ctx) })
}

func bootstrapped(p store.Project) bool {
	return paths.Exists(filepath.Join(p.Root, aoci.DatabaseFile))
}

func mustWait(err error) bool {
	refusal := aoci.Refused(err)
	return refusal != nil && refusal.Code == aoci.BootstrapStopped
}

func (s *Service) waiting(p store.Project) bool {
	links, _ := s.links(p)
	return slices.ContainsFunc(slices.Collect(maps.Values(links)), func(l link) bool { return l.Outcome.Accepted }) &&
		!bootstrapped(p) && paths.Exists(filepath.Join(p.Root, aoci.DatabaseBaselineFile))
}

// bootstrap lets accepted tables join the index, unless the code index is not aligned yet.
func (s *Service) bootstrap(ctx context.Context, p store.Project) error {
	if !s.waiting(p) {
		return nil
	}
	err := s.gate.Change(ctx, p.Root, func(repo aoci.Repo) error { return repo.Bootstrap(ctx) })
	if mustWait(err) {
		return nil
	}
	return err
}
