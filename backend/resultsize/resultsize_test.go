package resultsize

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestReadFlagsWhatDSHWouldCut(t *testing.T) {
	for config, want := range map[string]Limits{
		`{}`: {}, `not JSON`: {},
		`{"overview_delivery": {"chunk_tokens": 15000}}`: {ChunkTokens: 15000},
		`{"overview_delivery": {"chunk_tokens": 15001}}`: {ChunkTokens: 15001, TooHigh: true},
		`{"maintain_transport_budget_bytes": 40960}`:     {MaintainBytes: 40960},
		`{"maintain_transport_budget_bytes": 65536}`:     {MaintainBytes: 65536, TooHigh: true},
	} {
		for _, saved := range []string{config, "\ufeff" + strings.ReplaceAll(config, " ", "\r\n\t") + "\r\n"} {
			root := t.TempDir()
			gittest.Write(t, root, aoci.ConfigFile, saved)
			assert.Equal(t, want, Read(root), saved)
		}
	}
	assert.Zero(t, Read(t.TempDir()))
}

func TestMendLowersWhatIsTooHighAndKeepsTheIndexAligned(t *testing.T) {
	machinetest.Isolate(t)
	program := aocitest.Program(t)
	repo := program.In(aocitest.Indexed(t, program, "shop"))
	require.NoError(t, repo.SetConfig(t.Context(), chunkKey, "24000"))
	settings, err := Ask(t.Context(), repo)
	require.NoError(t, err)
	assert.Equal(t, 24000, settings.ChunkTokens.Value)
	assert.True(t, settings.TooHigh)

	require.NoError(t, Mend(t.Context(), repo))
	assert.Equal(t, Limits{ChunkTokens: MaxChunkTokens}, Read(repo.Root))
	report, err := repo.Check(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "aligned", report.Governance.Result)
}

func TestTheMaintainBudgetIsOfferedOnlyWhereAociHasIt(t *testing.T) {
	machinetest.Isolate(t)
	root := aocitest.Indexed(t, aocitest.StandIn(t), "shop")
	settings, err := Ask(t.Context(), aocitest.StandIn(t).In(root))
	require.NoError(t, err)
	assert.Nil(t, settings.MaintainBytes)

	aocitest.UseLaterShapes(t)
	repo := aocitest.StandIn(t).In(root)
	require.NoError(t, Set(t.Context(), repo, 5000, 0))
	require.NoError(t, repo.SetConfig(t.Context(), maintainKey, "196608"))
	require.NoError(t, Mend(t.Context(), repo))
	settings, err = Ask(t.Context(), repo)
	require.NoError(t, err)
	assert.Equal(t, []int{5000, MaxMaintainBytes}, []int{settings.ChunkTokens.Value, settings.MaintainBytes.Value})
}

func TestSetRefusesBeforeItChangesAnything(t *testing.T) {
	machinetest.Isolate(t)
	log := aocitest.LogCalls(t)
	repo := aocitest.StandIn(t).In(t.TempDir())
	for _, values := range [][2]int{{3999, 0}, {15001, 20000}, {-1, 0}, {8000, 50000}} {
		assert.Equal(t, "result_size_range", fault.Code(Set(t.Context(), repo, values[0], values[1])), values)
	}
	assert.Equal(t, "result_size_no_index", fault.Code(Set(t.Context(), repo, 8000, 0)))
	assert.Empty(t, log.Calls("config set"))
}
