package search

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
)

func TestRepositoriesInsideAreNamedAsNotCovered(t *testing.T) {
	s := start(t, map[string]string{"main.go": "package main // basket\n", ".gitignore": "ignored/\n"})
	library := gittest.New(t, "library", map[string]string{"basket.go": "package basket\n"})
	gittest.Git(t, s.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "libs/购物 车")
	gittest.Git(t, s.root, "clone", "-q", library, "cloned")
	gittest.Git(t, s.root, "clone", "-q", library, "ignored")

	// The second search walks the disk without asking Git again.
	for range 2 {
		assert.Equal(t, []string{"main.go"}, s.paths("basket"))
		hits, err := s.pool.search(t.Context(), s.store, Question{Root: s.root, Query: "basket", Keep: time.Hour})
		require.NoError(t, err)
		assert.Equal(t, []string{"cloned", "libs/购物 车"}, hits.NotCovered)
	}
}
