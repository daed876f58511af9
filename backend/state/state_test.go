package state

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/i18n"
)

func TestEveryStateHasARankOfItsOwnAndAName(t *testing.T) {
	ranks := map[int]bool{}
	for s := range table {
		ranks[s.Rank()] = true
		assert.True(t, i18n.Has("state."+string(s)), s)
	}
	assert.Len(t, ranks, len(table))
}

func TestAnAlarmLastsThroughAWriteUntilTheDriftEnds(t *testing.T) {
	on := false
	for i, step := range []struct {
		found       State
		asked, want bool
	}{
		{Drifted, false, false}, {Busy, true, false},
		{Drifted, true, true}, {Busy, false, true}, {Drifted, false, true},
		{Aligned, false, false}, {Drifted, false, false}, {Broken, false, true},
	} {
		on = step.found.Alarm(step.asked, on)
		assert.Equal(t, step.want, on, "step %d", i)
	}
}

func TestAnUnknownStateCountsAsUnchecked(t *testing.T) {
	const unknown State = "from_a_newer_release"
	assert.True(t, Drifted.Outranks(unknown))
	assert.True(t, unknown.Outranks(Aligned))

	var status Status
	require.NoError(t, json.Unmarshal([]byte(`{"state": "newer", "nights": {"2027-01-01": "newer"}}`), &status))
	assert.Equal(t, Unchecked, status.State)
	assert.Equal(t, Unchecked, status.Nights["2027-01-01"])
}
