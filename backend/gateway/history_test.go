package gateway

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// unbuilt attaches a project of three batches, on the real aoci if there is one.
func (r *rig) unbuilt() (project store.Project, files int) {
	r.program.Store(new(aocitest.Program(r.t)))
	sources := map[string]string{}
	for i := range 45 {
		sources[fmt.Sprintf("src/f%d.go", i)] = fmt.Sprintf("package src\n\nconst N%d = 1\n", i)
	}
	project = r.attach(gittest.New(r.t, "shop", sources))
	repo := r.program.Load().In(project.Root)
	require.NoError(r.t, repo.Init(r.t.Context(), "en-US"))
	require.NoError(r.t, repo.Scan(r.t.Context()))
	report, err := repo.Check(r.t.Context())
	require.NoError(r.t, err)
	files = report.Governance.CodeSourceCount
	require.NoError(r.t, r.store.UpdateStatus("shop", func(s *state.Status) { s.State, s.Next, s.Files = state.NeedsIndex, state.ActionBuildIndex, files }))
	return project, files
}

func (r *rig) shown() state.Status {
	states, _ := r.store.States.Read()
	return states.Of("shop")
}

func TestALongBuildMovesTheCountAndEndsInOneRunAndOneCheck(t *testing.T) {
	r := newRig(t, nil)
	shop, files := r.unbuilt()
	written := 0
	for batch := r.batch(shop); batch != nil; batch = r.batch(shop) {
		assert.Zero(t, r.refreshes.Load())
		r.call(shop, "aoci_update_entry", batch)
		written += len(batch["entries"].([]map[string]string))
		r.until(func() bool { return r.shown().Entries == written })
	}
	r.until(func() bool { return r.refreshes.Load() > 0 })
	r.Close()
	assert.EqualValues(t, 1, r.refreshes.Load())
	assert.Equal(t, state.NeedsIndex, r.shown().State, "only a check gives a verdict")
	runs := r.runs(shop)
	require.Len(t, runs, 1)
	assert.Equal(t, []any{store.RunUpdate, store.TriggerAgent, files}, []any{runs[0].Kind, runs[0].Trigger, runs[0].Written})
}

func TestABuildLeftHalfWayIsCheckedUnlessTheNextCallGoesElsewhere(t *testing.T) {
	for oneCall, checks := range map[bool]int32{false: 1, true: 0} {
		r := newRig(t, func(o *Options) { o.OneCall = oneCall })
		shop, _ := r.unbuilt()
		r.call(shop, "aoci_update_entry", r.batch(shop))
		r.Close()
		assert.Len(t, r.runs(shop), 1)
		assert.Equal(t, checks, r.refreshes.Load())
	}
}

func TestAnAgentsOwnCheckSavesOursUnlessItFails(t *testing.T) {
	for fails, checks := range map[bool]int32{false: 0, true: 1} {
		r := newRig(t, func(o *Options) { o.Timing.Settle = patience })
		shop := r.indexed("shop")
		gittest.Write(t, shop.Root, "src/a.go", "package src // changed\n")
		r.call(shop, "aoci_update_entry", r.batch(shop))
		failed := r.Checking(shop)
		if fails {
			failed()
		}
		r.Close()
		assert.Len(t, r.runs(shop), 1)
		assert.Equal(t, checks, r.refreshes.Load())
	}
}

func TestOnlyWritesThatHappenedAreRecordedAndNoCallWaitsForIt(t *testing.T) {
	r := newRig(t, nil)
	r.program.Store(new(aocitest.Program(t)))
	shop := r.attach(aocitest.Indexed(t, *r.program.Load(), "shop"))
	require.NoError(t, os.Remove(filepath.Join(shop.Root, "src/b.go")))
	unlock, err := filelock.Lock(t.Context(), r.store.LockPath("data"))
	require.NoError(t, err)

	r.call(shop, "aoci_update_entry", map[string]any{"path": "src/a.go", "new_entry": "not an entry"})
	r.call(shop, "aoci_remove_entry", map[string]any{"path": "code:src/none.go"})
	r.call(shop, "aoci_remove_entry", map[string]any{"path": "code:src/b.go"})
	r.call(shop, "aoci_rules", nil)
	unlock()
	r.Close()
	runs := r.runs(shop)
	require.Len(t, runs, 1)
	assert.Equal(t, []int{0, 1}, []int{runs[0].Written, runs[0].Removed})
}

func TestRemovalsInsideAnUpdateAreRecorded(t *testing.T) {
	r := newRig(t, nil)
	r.program.Store(new(aocitest.As(t, aocitest.V02)))
	shop := r.indexed("shop")
	gittest.Git(t, shop.Root, "rm", "-q", "src/b.go")
	r.call(shop, "aoci_update_entry", map[string]any{"removals": []map[string]string{{"path": "code:src/b.go"}}})
	r.until(func() bool { return r.refreshes.Load() > 0 })
	runs := r.runs(shop)
	require.Len(t, runs, 1)
	assert.Equal(t, 1, runs[0].Removed)
}
