package database

import (
	"context"
	"maps"
	"slices"

	"aocitray/backend/index"
	"aocitray/backend/store"
)

// WaitingTables names the accepted tables that aoci lets into the index only once every file has its entry.
func (s *Service) WaitingTables(p store.Project) []string {
	if !s.waiting(p) {
		return nil
	}
	var tables []string
	links, _ := s.links(p)
	for id, l := range links {
		if l.Outcome.Accepted && !l.Removed {
			tables = slices.AppendSeq(tables, maps.Keys(index.At(p.Root).SavedTables(id)))
		}
	}
	return tables
}

// JoinTables lets the waiting tables into the index, if aoci will have them now. It connects to no database.
func (s *Service) JoinTables(ctx context.Context, p store.Project) error {
	return s.bootstrap(ctx, p)
}
