package api

import (
	"context"

	"aocitray/backend/engine"
	"aocitray/backend/resultsize"
	"aocitray/backend/store"
)

// ResultSizeRequest changes the sizes that it names.
type ResultSizeRequest struct {
	ProjectRef
	ChunkTokens   int `json:"chunk_tokens,omitempty"`
	MaintainBytes int `json:"maintain_bytes,omitempty"`
}

// The size of aoci's answers. Each operation runs aoci, so it takes a moment, and answers with
// the values then in force. A change edits a file that the team shares through Git: say so.
func init() {
	// For a project's advanced settings: a slider for each setting that is present, from its min to its max.
	registerForProject("result_size.get", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (resultsize.Dials, error) {
		return e.ResultSizes.Ask(ctx, p.Root)
	})
	registerForProject("result_size.set", func(ctx context.Context, e *engine.Engine, p store.Project, request ResultSizeRequest) (resultsize.Dials, error) {
		return e.ResultSizes.Set(ctx, p.Root, request.ChunkTokens, request.MaintainBytes)
	})
	// The button beside the text "result_size.too_high", shown while the snapshot warns that results are too large.
	registerForProject("result_size.mend", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (resultsize.Dials, error) {
		return e.ResultSizes.Mend(ctx, p.Root)
	})
}
