package gateway

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

var proof = map[string]any{"version": "v1"}

func TestOneServerStartsOnFirstUseAndAgainAfterACrash(t *testing.T) {
	r := newRig(t, nil)
	r.indexed("unused")
	shop := r.indexed("shop")
	var calls sync.WaitGroup
	for range 40 {
		calls.Go(func() {
			_, err := r.try(t.Context(), shop, "aoci_rules", nil)
			assert.NoError(t, err)
		})
	}
	calls.Wait()
	require.Len(t, r.log.Calls("mcp"), 1)

	aocitest.SetFaults(t, shop.Root, aocitest.Faults{Crash: []string{"aoci_search", "mcp"}})
	_, err := r.try(t.Context(), shop, "aoci_search", nil)
	assert.Equal(t, "gateway_aoci_ended", fault.Code(err))
	_, err = r.try(t.Context(), shop, "aoci_rules", nil)
	assert.Equal(t, "gateway_aoci_wont_serve", fault.Code(err))
	aocitest.SetFaults(t, shop.Root, aocitest.Faults{})
	assert.Contains(t, r.call(shop, "aoci_search", map[string]any{"keyword": "a.go"}), "src/a.go")
}

func TestAWriteThatCrashesIsNotRepeatedButChecked(t *testing.T) {
	r := newRig(t, nil)
	shop := r.indexed("shop")
	aocitest.SetFaults(t, shop.Root, aocitest.Faults{Crash: []string{"aoci_update_entry"}})
	_, err := r.try(t.Context(), shop, "aoci_update_entry", nil)
	assert.Equal(t, "gateway_aoci_ended", fault.Code(err))
	r.Close()
	assert.Len(t, r.log.Calls("aoci_update_entry"), 1)
	assert.EqualValues(t, 1, r.refreshes.Load())
	assert.Empty(t, r.runs(shop))
}

func TestAStuckProjectBlocksNoOther(t *testing.T) {
	for _, step := range []string{"mcp", "aoci_search", "aoci_maintain"} {
		t.Run(step, func(t *testing.T) {
			r := newRig(t, nil)
			stuck, fine := r.indexed("stuck"), r.indexed("fine")
			aocitest.SetFaults(t, stuck.Root, aocitest.Faults{Hold: []string{step}})
			defer aocitest.SetFaults(t, stuck.Root, aocitest.Faults{})
			ctx, cancel := context.WithCancel(t.Context())
			ended := make(chan error)
			go func() {
				_, err := r.try(ctx, stuck, map[bool]string{true: "aoci_rules", false: step}[step == "mcp"], nil)
				ended <- err
			}()
			r.until(func() bool { return len(r.log.Calls(step)) > 0 })
			assert.Nil(t, r.batch(fine))
			cancel()
			assert.ErrorIs(t, <-ended, context.Canceled)
		})
	}
}

func TestAnIdleServerStopsButNotBeforeItsAttestation(t *testing.T) {
	r := newRig(t, func(o *Options) { o.Timing.Idle = time.Nanosecond })
	shop := r.indexed("shop")
	r.call(shop, "aoci_overview", nil)
	r.call(shop, "aoci_rules", nil)
	require.Len(t, r.running(), 1)
	exited := r.running()[0].session.Exited()

	r.call(shop, "aoci_overview", map[string]any{attestation: proof})
	r.until(func() bool { return isClosed(exited) })
	assert.Len(t, r.log.Calls("mcp"), 1)

	r.call(shop, "aoci_overview", map[string]any{"check_only": true})
	r.until(func() bool { return len(r.running()) == 0 })
}

func TestAnUpgradeServesNewCallsWhileTheOldServerFinishesItsOverview(t *testing.T) {
	r := newRig(t, nil)
	shop := r.indexed("shop")
	r.call(shop, "aoci_overview", nil)
	old := r.lastPID("mcp")
	for _, hash := range []string{"second", "third"} {
		upgraded := *r.program.Load()
		upgraded.SHA256 = hash
		r.program.Store(&upgraded)
		before := r.lastPID("mcp")
		r.call(shop, "aoci_rules", nil)
		assert.NotEqual(t, before, r.lastPID("aoci_rules"))
	}
	r.call(shop, "aoci_overview", map[string]any{attestation: proof})
	assert.Equal(t, old, r.lastPID("aoci_overview"))
	r.until(func() bool { return len(r.running()) == 1 })
	assert.Equal(t, "third", r.running()[0].program.SHA256)
}

func TestAFreshServerIsGivenTheOpeningOfAnOverviewOnce(t *testing.T) {
	r := newRig(t, nil)
	shop := r.indexed("shop")
	r.call(shop, "aoci_overview", map[string]any{confirmation: proof})
	r.call(shop, "aoci_overview", map[string]any{attestation: proof})
	assert.Len(t, r.log.Calls("aoci_overview"), 3)
}

func TestNothingStopsAWrite(t *testing.T) {
	r := newRig(t, func(o *Options) { o.Timing.Idle = time.Nanosecond })
	shop := r.indexed("shop")
	gittest.Write(t, shop.Root, "src/a.go", "package src // changed\n")
	ctx, cancel := context.WithCancel(t.Context())
	ended, release := r.begin(ctx, shop, "aoci_update_entry", r.batch(shop))

	cancel()
	assert.ErrorIs(t, <-ended, context.Canceled)
	require.NoError(t, r.store.UpdateProject("shop", func(p *store.Project) { p.Paused = true }))
	require.Len(t, r.running(), 1)
	closed := make(chan struct{})
	go func() {
		r.Close()
		close(closed)
	}()
	assert.Never(t, func() bool { return isClosed(closed) }, exitPatience+200*time.Millisecond, glance)

	release()
	<-closed
	report, err := r.program.Load().In(shop.Root).Check(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "aligned", report.Governance.Result)
	require.Len(t, r.runs(shop), 1)
	assert.Equal(t, 1, r.runs(shop)[0].Written)
}

func TestAWriteRunsAloneAndOneCancelledInTheQueueNeverBegins(t *testing.T) {
	r := newRig(t, nil)
	shop := r.indexed("shop")
	ended, release := r.begin(t.Context(), shop, "aoci_maintain", nil)
	for _, tool := range []string{"aoci_rules", "aoci_update_entry"} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := r.try(ctx, shop, tool, nil)
		cancel()
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	}
	release()
	require.NoError(t, <-ended)
	r.Close()
	assert.Empty(t, r.log.Calls("aoci_rules"))
	assert.Empty(t, r.log.Calls("aoci_update_entry"))
}

func TestPausingAProjectStopsItsServer(t *testing.T) {
	r := newRig(t, nil)
	shop := r.indexed("shop")
	r.call(shop, "aoci_overview", nil)
	exited := r.running()[0].session.Exited()
	require.NoError(t, r.store.UpdateProject("shop", func(p *store.Project) { p.Paused = true }))
	r.until(func() bool { return isClosed(exited) })
}
