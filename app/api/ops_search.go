package api

import (
	"context"
	"path/filepath"
	"time"

	"aocitray/backend/desktop"
	"aocitray/backend/engine"
	"aocitray/backend/search"
	"aocitray/backend/store"
)

// Long enough for typing, and short enough that the idle resident holds no index.
const keepSearchIndex = 10 * time.Second

// SearchRequest is a question about a project's files.
type SearchRequest struct {
	ProjectRef
	Query string `json:"query"`
	// Limit is the most files to list: 8 if it is left out, and at most 50.
	Limit int `json:"limit,omitempty"`
}

// FileText is a file as search reads it, with its secrets masked.
type FileText struct {
	Text string `json:"text"`
}

func init() {
	registerForProject("project.file", func(ctx context.Context, _ *engine.Engine, p store.Project, request ProjectPathRequest) (FileText, error) {
		text, err := search.Text(ctx, p.Root, request.Path)
		return FileText{text}, err
	})
	// Opens the folder that holds a found file.
	registerForProject("project.show_file", func(ctx context.Context, _ *engine.Engine, p store.Project, request ProjectPathRequest) (None, error) {
		if _, err := search.Text(ctx, p.Root, request.Path); err != nil {
			return None{}, err
		}
		return None{}, desktop.Open(filepath.Dir(filepath.Join(p.Root, request.Path)))
	})
	// The search box: call it after a short pause in typing, and not while the box is empty.
	// A project's first search reads its files, which takes a few seconds in a large one.
	// Show every field as plain text, and each reason as the text "search.why.<signal>" with its detail.
	registerForProject("project.search", func(ctx context.Context, e *engine.Engine, p store.Project, request SearchRequest) (search.Hits, error) {
		return search.Search(ctx, e.Store, search.Question{Root: p.Root, Query: request.Query, Limit: request.Limit, Keep: keepSearchIndex})
	})
}
