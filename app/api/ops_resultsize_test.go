package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/release"
	"aocitray/backend/resultsize"
	"aocitray/backend/store"
)

// indexedProject installs aoci, and lists an aligned project called shop.
func indexedProject(t *testing.T, e *engine.Engine) store.Project {
	program := aocitest.Program(t)
	_, err := e.Release.Install(t.Context(), release.Options{Use: program.Path})
	require.NoError(t, err)
	p := store.Project{Slug: "shop", Name: "shop", Root: aocitest.Indexed(t, program, "shop"), Entry: store.EntryShared}
	require.NoError(t, e.Store.Projects.Update(func(all *store.Projects) { all.Items = []store.Project{p} }))
	return p
}

func TestTheResultSizeIsReadSetAndMended(t *testing.T) {
	e, address := listening(t)
	p := indexedProject(t, e)
	require.NoError(t, e.Release.Recorded().In(p.Root).SetConfig(t.Context(), "overview_delivery.chunk_tokens", "24000"))
	ref := ProjectRef{Project: p.Slug}
	after := func(operation string, request any) []any {
		var settings resultsize.Dials
		require.NoError(t, address.Call(t.Context(), operation, request, &settings))
		return []any{settings.ChunkTokens.Value, settings.TooHigh}
	}
	assert.Equal(t, []any{24000, true}, after("result_size.get", ref))
	assert.Equal(t, []any{15000, false}, after("result_size.mend", ref))
	assert.Equal(t, []any{5000, false}, after("result_size.set", ResultSizeRequest{ProjectRef: ref, ChunkTokens: 5000}))
	err := address.Call(t.Context(), "result_size.set", ResultSizeRequest{ProjectRef: ref, ChunkTokens: 15001}, nil)
	assert.Equal(t, "result_size_range", fault.Code(err))
	assert.Equal(t, []any{5000, false}, after("result_size.get", ref))
}
