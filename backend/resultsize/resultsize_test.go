package resultsize

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

func TestReadFlagsWhatDSHWouldCut(t *testing.T) {
	for config, want := range map[string]Limits{
		`{}`: {}, `not JSON`: {},
		`{"overview_delivery": {"chunk_tokens": 15000}}`: {ChunkTokens: 15000},
		`{"overview_delivery": {"chunk_tokens": 15001}}`: {ChunkTokens: 15001, TooHigh: true},
		`{"maintain_transport_budget_bytes": 40960}`:     {MaintainBytes: 40960},
		`{"maintain_transport_budget_bytes": 65536}`:     {MaintainBytes: 65536, TooHigh: true},
		`{"database_sources": [{"enabled": true}]}`:      {DatabaseBytes: 65536, TooHigh: true},
		`{"database_sources": [{"enabled": false}]}`:     {},
	} {
		for _, saved := range []string{config, "\ufeff" + strings.ReplaceAll(config, " ", "\r\n\t") + "\r\n"} {
			root := t.TempDir()
			gittest.Write(t, root, aoci.ConfigFile, saved)
			assert.Equal(t, want, Read(root), saved)
		}
	}
	assert.Zero(t, Read(t.TempDir()))
}

func serviceOn(t *testing.T, program aoci.Program) Service {
	data := store.Open(machinetest.Isolate(t).DataDir)
	return Service{Gate: index.NewGate(data, func(context.Context) (aoci.Program, error) { return program, nil })}
}

func TestMendLowersWhatIsTooHighAndKeepsTheIndexAligned(t *testing.T) {
	program := aocitest.Program(t)
	sizes := serviceOn(t, program)
	repo := program.In(aocitest.Indexed(t, program, "shop"))
	require.NoError(t, repo.SetConfig(t.Context(), chunkKey, "24000"))
	require.NoError(t, repo.Declare(t.Context(), aoci.Declaration{
		ID: "main", Engine: "postgresql", Database: "shop", Variable: "AOCI_DB_MAIN_DSN", ConnectSeconds: 5, QuerySeconds: 5,
	}))
	settings, err := sizes.Ask(t.Context(), repo.Root)
	require.NoError(t, err)
	assert.Equal(t, 24000, settings.ChunkTokens.Value)
	assert.True(t, settings.TooHigh)

	settings, err = sizes.Mend(t.Context(), repo.Root)
	require.NoError(t, err)
	assert.False(t, settings.TooHigh)
	mended := Read(repo.Root)
	assert.Equal(t, []int{MaxChunkTokens, MaxDatabaseBytes}, []int{mended.ChunkTokens, mended.DatabaseBytes})
	report, err := repo.Check(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "aligned", report.Governance.Result)
}

func TestTheMaintainBudgetIsOfferedOnlyWhereAociHasIt(t *testing.T) {
	program := aocitest.As(t, aocitest.RC5)
	sizes := serviceOn(t, program)
	root := aocitest.Indexed(t, program, "shop")
	settings, err := sizes.Ask(t.Context(), root)
	require.NoError(t, err)
	assert.Nil(t, settings.MaintainBytes)

	program = aocitest.StandIn(t)
	sizes = serviceOn(t, program)
	_, err = sizes.Set(t.Context(), root, 5000, 0)
	require.NoError(t, err)
	require.NoError(t, program.In(root).SetConfig(t.Context(), maintainKey, "196608"))
	settings, err = sizes.Mend(t.Context(), root)
	require.NoError(t, err)
	assert.Equal(t, []int{5000, MaxMaintainBytes}, []int{settings.ChunkTokens.Value, settings.MaintainBytes.Value})
}

func TestSetRefusesBeforeItChangesAnything(t *testing.T) {
	sizes, root := serviceOn(t, aocitest.StandIn(t)), t.TempDir()
	log := aocitest.LogCalls(t)
	refusal := func(chunkTokens, maintainBytes int) string {
		_, err := sizes.Set(t.Context(), root, chunkTokens, maintainBytes)
		return fault.Code(err)
	}
	for _, values := range [][2]int{{3999, 0}, {15001, 20000}, {-1, 0}, {8000, 50000}} {
		assert.Equal(t, "result_size_range", refusal(values[0], values[1]), values)
	}
	assert.Equal(t, "result_size_no_index", refusal(8000, 0))
	gittest.Write(t, root, aoci.RootFile, aoci.CodeFile)
	assert.Equal(t, "config_lost", refusal(8000, 0))
	assert.Empty(t, log.Calls("config set"))
}
