// Package search finds the files of a Git repository that a question is about. It reads the
// repository and writes only its own index, in the data folder.
package search

import (
	"cmp"
	"context"
	"os"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// Answer lists the best files first.
type Answer struct {
	Results []Result `json:"results"`
}

// Result is one file. All its text comes from the repository.
type Result struct {
	// Path is relative to the repository, with forward slashes.
	Path string `json:"path"`
	// Symbol is the definition, heading or setting around the best lines, if there is one.
	Symbol string `json:"symbol,omitempty"`
	// StartLine and EndLine span the symbol, or else the excerpt. Lines count from 1.
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
	// Excerpt is a few lines, the first of which is ExcerptLine.
	Excerpt     string `json:"excerpt"`
	ExcerptLine int    `json:"excerpt_line"`
	// Why has the strongest reason first.
	Why []Reason `json:"why"`
	// Entry is the file's line in the AOCI index.
	Entry string `json:"entry,omitempty"`
}

// Reason says why a file ranked. The catalogue text "search.why.<signal>" puts it in words, given {detail}.
type Reason struct {
	// Signal is text, symbol, path, entry, history, import or recent.
	Signal string `json:"signal"`
	// Detail is the matching words, a commit's subject, or the importing file.
	Detail string `json:"detail,omitempty"`
}

// Request is a search in one repository.
type Request struct {
	// Root is the repository's top folder.
	Root, Query string
	// Limit is the most files to return, or 0 for DefaultLimit.
	Limit int
	// Keep is how long this process keeps the index in memory for a next query.
	Keep time.Duration
}

// Search answers a request, after building or updating the index if need be. Any number of
// goroutines and processes may search at once.
func Search(ctx context.Context, s *store.Store, request Request) (Answer, error) {
	return inMemory.search(ctx, s, request)
}

func (p *pool) search(ctx context.Context, s *store.Store, request Request) (Answer, error) {
	words, err := parseQuery(request.Query)
	if err != nil {
		return Answer{}, err
	}
	if request.Limit < 0 || request.Limit > MaxLimit {
		return Answer{}, fault.New("search_limit", "limit", MaxLimit)
	}
	root := paths.Resolve(request.Root)
	if !paths.IsDir(root) {
		return Answer{}, fault.New("folder_missing", "path", root)
	}
	folder, err := os.OpenRoot(root)
	if err != nil {
		return Answer{}, err
	}
	defer folder.Close()
	x := p.acquire(s, root)
	defer p.release(x, request.Keep)
	select {
	case x.turn <- struct{}{}:
		defer func() { <-x.turn }()
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	}
	postings, err := x.lookUp(ctx, termsOf(words))
	if err != nil {
		return Answer{}, err
	}
	return Answer{Results: rank(x.corpus, folder, request.Query, words, postings).results(x.entries, cmp.Or(request.Limit, DefaultLimit))}, nil
}
