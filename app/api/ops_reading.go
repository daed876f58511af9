package api

import (
	"context"

	"aocitray/backend/engine"
	"aocitray/backend/store"
)

func init() {
	registerForProject("project.reading", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (engine.ReadingChoice, error) {
		return e.ReadingChoice(ctx, p)
	})
}
