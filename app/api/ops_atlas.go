package api

import (
	"context"

	"aocitray/backend/atlas"
	"aocitray/backend/engine"
	"aocitray/backend/store"
)

func init() {
	// The Index tab's first paint: every entry in plain words. It reads only the index.
	registerForProject("index.items", func(_ context.Context, _ *engine.Engine, p store.Project, _ ProjectRef) ([]atlas.Item, error) {
		return atlas.Read(p.Root)
	})
	// Each entry's freshness and findings. It reads every file that has an entry, so draw without it first.
	registerForProject("index.standings", func(ctx context.Context, _ *engine.Engine, p store.Project, _ ProjectRef) ([]atlas.Condition, error) {
		inspected, err := atlas.Inspect(ctx, p.Root, "")
		standings := make([]atlas.Condition, len(inspected))
		for i, entry := range inspected {
			standings[i] = entry.Condition
		}
		return standings, err
	})
	// How one entry changed over time. The first call for a project reads its Git history.
	registerForProject("index.entry_versions", func(ctx context.Context, e *engine.Engine, p store.Project, request ProjectPathRequest) ([]atlas.PastEntry, error) {
		return atlas.Versions(ctx, e.Store, e.Gate, p.Root, request.Path)
	})
}
