package gateway

import (
	"context"
	"log/slog"

	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/store"
)

// remember keeps what an agent has written. It may be thrown away in Git before any check backs it up.
func (h *history) remember(project store.Project) {
	if err := learnIndex(h.options.Store, project.Root); err != nil {
		slog.Warn("could not remember an agent's entries", "project", project.Slug, "error", err)
	}
}

func learnIndex(s *store.Store, root string) error {
	version, err := index.At(root).Version()
	if err != nil {
		return err
	}
	remembered, err := memory.Open(context.Background(), s, root, memory.DialectOf(version))
	if err != nil {
		return err
	}
	return remembered.LearnVersion(version)
}
