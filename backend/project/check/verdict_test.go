package check

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// factsOf reads a report as an aoci that skips files by itself gives it.
func factsOf(t *testing.T, governance string) facts {
	f := facts{files: index.At(t.TempDir())}
	require.NoError(t, json.Unmarshal([]byte(governance), &f.report))
	f.coverage = coverageOf(f.report, f.files, aoci.Program{Version: "0.2.0-rc4"}, false)
	return f
}

func TestFindingsOfLaterReleases(t *testing.T) {
	const blocked = `{"result": "blocked", "findings": [{"code": %q}], "budget": {"violations": [%s]}}`
	for _, c := range []struct{ finding, violations, summary string }{
		{"from_the_future", "", "error.aoci_not_understood"},
		{"root_locale_mismatch", "", "error.locale_mismatch"},
		{"cognition_budget_exceeded", `{"path": "code:a.go"}`, "summary.entries_too_long"},
		{"cognition_budget_exceeded", `{"path": "code:a.go"}, {"code": "whole_index_budget_exceeded"}`, "summary.over_budget"},
	} {
		report := fmt.Sprintf(blocked, c.finding, c.violations)
		assert.Equal(t, c.summary, judgeFindings(factsOf(t, report)).summary.Key, report)
	}
}

func TestFilesThatGetNoEntryAreNotCounted(t *testing.T) {
	f := factsOf(t, `{"result": "authoring_required", "code_source_count": 5, "code_entry_count": 1,
		"code_drift": {"missing": ["a.go"], "skipped": ["logo.png", "empty.txt"], "curation_excluded": ["notes.txt"]}}`)
	assert.Equal(t, i18n.M("summary.needs_index", "entries", 1, "files", 2), judgeFindings(f).summary)
}

func TestLostGrantsDoNotLookLikeDroppedTables(t *testing.T) {
	f := factsOf(t, `{"result": "evidence_required", "code_entry_count": 1, "findings": [
		{"code": "database_cognition_orphan", "target": "database://main/public/users"},
		{"code": "code_skipped"}, {"code": "code_curation_excluded"}]}`)
	f.databaseUnknown = true
	assert.Equal(t, state.Aligned, judgeFindings(f).state)
	assert.Zero(t, f.drift().Total())
}

func TestTimesFromAClockThatWasAheadAreDropped(t *testing.T) {
	now := time.Now()
	ahead := nextStatus(state.Status{}, store.Run{}, examination{verdict: busy}, now.AddDate(1, 0, 0))
	corrected := nextStatus(ahead, store.Run{}, examination{verdict: busy}, now)
	assert.Equal(t, now, corrected.Since)
	assert.Equal(t, now, corrected.BusySince)
	assert.Len(t, corrected.Nights, 1)
}

func TestAClockThatIsFarAheadKeepsTheNightsBeforeIt(t *testing.T) {
	now := time.Now()
	var nights map[string]state.State
	for age := 2 * nightsKept; age > 0; age-- {
		nights = withNight(nights, now.AddDate(0, 0, -age), state.Aligned)
	}
	assert.Len(t, nights, nightsKept)
	nights = withNight(nights, now.AddDate(9, 0, 0), state.Aligned)
	assert.Len(t, withNight(nights, now, state.Aligned), nightsKept)
}

func TestBusyBecomesBrokenOnlyWhenTheWriteStandsStill(t *testing.T) {
	start := time.Now()
	seen := func(last state.Status, hash string, after time.Duration) state.Status {
		found := examination{verdict: busy, facts: facts{report: aoci.Governance{CompositeIdentity: hash}}}
		return nextStatus(last, store.Run{}, found, start.Add(after))
	}
	first := seen(state.Status{}, "a", 0)
	assert.Equal(t, state.Busy, seen(first, "a", 9*time.Minute).State)
	assert.False(t, first.Alarm)
	assert.Equal(t, state.Busy, seen(first, "b", time.Hour).State, "a long build writes all the time")
	stuck := seen(first, "a", 10*time.Minute)
	assert.Equal(t, "write_interrupted", stuck.Problem.Code)
	assert.Equal(t, state.Broken, seen(stuck, "a", 11*time.Minute).State)
}

func TestSleepUsesUpOneStepOfTheTimeOut(t *testing.T) {
	passed := make(chan time.Time)
	ctx, cancel := withAwakeTimeout(t.Context(), time.Hour, func(time.Duration) <-chan time.Time { return passed })
	defer cancel()
	passed <- time.Now().Add(24 * time.Hour)
	passed <- time.Now().Add(24 * time.Hour)
	assert.NoError(t, ctx.Err())
}
