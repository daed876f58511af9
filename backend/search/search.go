// Package search finds the files of a Git repository that a question is about. It reads the
// repository through package source, and writes only its own index, in the data folder.
//
// A query goes through four steps:
//
//  1. Look at the disk (view.go). A file whose size, times and AOCI entry are as recorded is not read.
//  2. Put the files that have changed into a new segment (update.go, build.go, segment.go). A segment
//     maps the hashes of words to the files that have them. It is never changed, so processes share it.
//  3. Look up the query's words, and score each file by a weighted sum of signals (rank.go,
//     signals.go): its text, symbols, path, AOCI entry, commits and importers.
//  4. Read the best files again, to cut an excerpt from each (excerpt.go).
package search

import (
	"cmp"
	"context"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/source"
	"aocitray/backend/store"
)

// An answer for a model has a size limit, which a long list of submodules must not use up.
const repositoriesNamed = 30

// Hits lists the best files first.
type Hits struct {
	Results []Hit `json:"results"`
	// NotCovered names the submodules and other repositories inside this one, which were not searched.
	NotCovered []string `json:"not_covered,omitempty"`
}

// Hit is one file. All its text comes from the repository.
type Hit struct {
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
	Why []Clue `json:"why"`
	// Entry is the file's line in the AOCI index.
	Entry string `json:"entry,omitempty"`
}

// Clue says why a file ranked. The catalogue text "search.why.<signal>" puts it in words, given {detail}.
type Clue struct {
	// Signal is text, symbol, path, entry, history, import or recent.
	Signal string `json:"signal"`
	// Detail is the matching words, a commit's subject, or the importing file.
	Detail string `json:"detail,omitempty"`
}

// Question is a search in one repository.
type Question struct {
	// Root is the repository's top folder.
	Root, Query string
	// Limit is the most files to return, or 0 for DefaultLimit.
	Limit int
	// Keep is how long this process keeps the index in memory for a next query.
	Keep time.Duration
}

// Search answers a question, after building or updating the index if need be. Any number of
// goroutines and processes may search at once.
func Search(ctx context.Context, s *store.Store, question Question) (Hits, error) {
	return inMemory.search(ctx, s, question)
}

// Text returns the whole of a file that a search has found, masked as its excerpt was.
func Text(ctx context.Context, root, path string) (string, error) {
	tree, err := source.Open(ctx, root)
	if err != nil {
		return "", err
	}
	file, err := tree.Read(path)
	if source.Withheld(err) != "" {
		return "", fault.New("search_file_gone", "path", path)
	}
	return file.Text, err
}

func (p *pool) search(ctx context.Context, s *store.Store, question Question) (Hits, error) {
	words, err := parseQuery(question.Query)
	if err != nil {
		return Hits{}, err
	}
	if question.Limit < 0 || question.Limit > MaxLimit {
		return Hits{}, fault.New("search_limit", "limit", MaxLimit)
	}
	root := paths.Resolve(question.Root)
	if !paths.IsDir(root) {
		return Hits{}, fault.New(fault.FolderMissing, "path", root)
	}
	v := p.acquire(s, root)
	defer p.release(v, question.Keep)
	select {
	case v.turn <- struct{}{}:
		defer func() { <-v.turn }()
	case <-ctx.Done():
		return Hits{}, ctx.Err()
	}
	postings, err := v.lookUp(ctx, termsOf(words))
	if err != nil {
		return Hits{}, err
	}
	ranked := rank(v.corpus, v.scanner, question.Query, words, postings)
	inside := v.scanner.Repositories()
	return Hits{
		Results:    ranked.hits(v.entries, cmp.Or(question.Limit, DefaultLimit)),
		NotCovered: inside[:min(len(inside), repositoriesNamed)],
	}, nil
}
