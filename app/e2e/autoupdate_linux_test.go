package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestByMorningAnEditedProjectIsAlignedAndOneAtItsCapIsUntouched(t *testing.T) {
	dshtest.Need(t)
	m := installedMachine(t, aocitest.Program(t))
	dshtest.OnPath(t)
	model := dshtest.NewModel(t, dshtest.Writer)
	shop := m.Attach(aocitest.Indexed(t, m.Aoci, "shop"))
	capped := m.Attach(aocitest.Indexed(t, m.Aoci, "capped"))

	terms := m.Must("set", "shop", "auto_update=nightly")
	for _, promise := range []string{"DEEPSEEK_API_KEY", "goes to the model's provider", "changed in Git", "1000000 tokens a month"} {
		assert.Contains(t, terms, promise)
	}
	const monthlyCap = 500_000
	m.Must("set", "capped", "auto_update=quiet", fmt.Sprint("monthly_tokens=", monthlyCap))
	gittest.Write(t, shop.Root, "src/a.go", "package src // edited in the shop\n")
	gittest.Write(t, capped.Root, "src/a.go", "package src // edited at the cap\n")
	head, untouched := gittest.Git(t, shop.Root, "rev-parse", "HEAD"), index.At(capped.Root).Stamp()

	t.Log("the clock passes 03:00")
	three := setClock(t, 3*time.Hour)
	earlier := store.NewRun(capped.Slug, store.RunJob, store.TriggerAuto)
	earlier.StartedAt, earlier.Tokens = three, monthlyCap
	require.NoError(t, m.Store.AppendRun(earlier))
	m.Serve()
	time.Sleep(time.Until(three))
	isJob := func(run store.Run) bool { return run.Kind == store.RunJob }
	desktoptest.Wait(t, "both projects to have had their turn", func() bool {
		attempts, _ := m.Store.AutoUpdates().Read()
		hold := attempts.Projects[capped.Slug].Hold
		return len(m.runs("shop", isJob)) == 1 && hold != nil && hold.Code == "auto_cap_reached"
	})

	morning := traytest.JSON[engine.Overview](m.Machine, 1, "check").Projects
	assert.Equal(t, []any{"capped", state.Drifted, "auto_cap_reached"}, []any{morning[0].Slug, morning[0].State, morning[0].AutoHold.Code})
	assert.Equal(t, state.Aligned, morning[1].State)
	assert.Equal(t, untouched, index.At(capped.Root).Stamp())
	assert.Equal(t, head, gittest.Git(t, shop.Root, "rev-parse", "HEAD"))
	sent := model.Requests(dshtest.Packet)
	require.Len(t, sent, 1)
	assert.Contains(t, sent[0].Body, "edited in the shop")

	job := m.runs("shop", isJob)[0]
	assert.False(t, job.StartedAt.Before(three))
	m.Must("call", "aoci_overview", "project=shop")
	spent := traytest.JSON[engine.ProjectSpending](m.Machine, 0, "spend", "shop")
	require.Len(t, spent.Months, 1)
	assert.Equal(t, []int64{job.InputTokens, job.OutputTokens}, []int64{spent.Months[0].Input, spent.Months[0].Output})
	assert.Positive(t, spent.Months[0].Money.Amount)
	assert.Equal(t, 1, spent.Weeks[0].Overviews)
	t.Log(m.Must("spend", "shop"))
}
