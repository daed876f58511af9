package api

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/link"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/self"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// shownPage is a shell that only notes the page that it was asked to show.
type shownPage struct {
	engine.Shell
	atomic.Value
}

func (s *shownPage) Show(page string) error {
	s.Store(page)
	return nil
}

func TestAJobEndsWithANotificationUnlessItWasStopped(t *testing.T) {
	dshtest.Need(t)
	e, address := listening(t)
	e.DSH.Self = machinetest.Build(t, machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")})
	shown := &shownPage{}
	e.Shell = shown
	p := indexedProject(t, e)
	gittest.Write(t, p.Root, "src/a.go", "package src // edited\n")
	dshtest.OnPath(t)
	desktop := desktoptest.Start(t)
	ref := ProjectRef{Project: p.Slug}

	model := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		assert.NoError(t, address.Call(t.Context(), "job.stop", ref, nil))
		<-t.Context().Done()
		return dshtest.Writer(request)
	})
	var plan author.Plan
	require.NoError(t, address.Call(t.Context(), "job.plan", ref, &plan))
	assert.Equal(t, []any{true, []string{"src/a.go"}}, []any{plan.CanStart, plan.Status.Drift.Changed})
	var run store.Run
	start := func(consent author.Consent) string {
		return fault.Code(address.Call(t.Context(), "job.run", JobRequest{ProjectRef: ref, Consent: consent}, &run))
	}
	assert.Equal(t, "job_unconfirmed", start(author.Consent{}))
	assert.Empty(t, model.Requests(dshtest.Packet))
	assert.Equal(t, "job_stopped", start(plan.Consent))

	dshtest.NewModel(t, func(dshtest.Request) dshtest.Step { return dshtest.Refuse(402) })
	assert.Equal(t, "job_no_quota", start(plan.Consent))
	failed := desktop.WaitNotification("shop: the index was not finished")
	assert.Contains(t, failed.Body, "quota")

	dshtest.NewModel(t, dshtest.Writer)
	require.Empty(t, start(plan.Consent))
	assert.Equal(t, state.Aligned, run.State)
	done := desktop.WaitNotification("shop: the index is finished")
	assert.Equal(t, i18n.English.T("job.done", "count", 1), done.Body)
	assert.Len(t, desktop.Notifications(), 2)
	desktop.ClickNotification(done)
	desktoptest.Wait(t, "the project's page", func() bool { return shown.Load() == link.Project(p.Slug) })
}
