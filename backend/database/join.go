package database

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// WaitingTables names the accepted tables that aoci lets into the index only once every file has its entry.
func (s *Service) WaitingTables(p store.Project) []string {
	if !s.tablesWait(p) {
		return nil
	}
	var tables []string
	links, _ := s.links(p)
	for id, l := range links {
		if l.Outcome.Accepted {
			tables = slices.AppendSeq(tables, maps.Keys(index.At(p.Root).SavedTables(id)))
		}
	}
	return tables
}

func indexHasTables(p store.Project) bool {
	return paths.Exists(filepath.Join(p.Root, aoci.DatabaseFile))
}

// tablesWait reports whether there are accepted tables, and no place for them in the index yet.
func (s *Service) tablesWait(p store.Project) bool {
	links, _ := s.links(p)
	anyAccepted := slices.ContainsFunc(slices.Collect(maps.Values(links)), func(l link) bool { return l.Outcome.Accepted })
	return anyAccepted && !indexHasTables(p) && paths.Exists(filepath.Join(p.Root, aoci.DatabaseBaselineFile))
}

// JoinTables lets the waiting tables into the index, if aoci will have them now. It connects to no database.
func (s *Service) JoinTables(ctx context.Context, p store.Project) error {
	if !s.tablesWait(p) {
		return nil
	}
	err := s.gate.Change(ctx, p.Root, func(repo aoci.Repo) error { return repo.Bootstrap(ctx) })
	cause, stopped := aoci.BootstrapCause(err)
	switch {
	case !stopped:
		return err
	case cause == "", cause == "code_governance_not_ready", cause == "not_required":
		return nil
	case cause == "evidence_not_ready":
		return fault.New("db_join_needs_all", "project", p.Name)
	}
	return fault.Wrap(aoci.Refused(err), "db_join_refused", "project", p.Name)
}
