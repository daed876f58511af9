package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// BenchmarkWatching has 20 projects, one of them with 50,000 files. The nightly round's ratio
// is against aoci's own time, so it is held to its target only with the real one.
func BenchmarkWatching(b *testing.B) {
	m := installedMachine(b, aocitest.Program(b))
	tray := desktoptest.InstallTray(b)
	m.settledIn(19)
	large := gittest.New(b, "a-large", sources(50_000))
	m.Must("attach", large)
	desktop := desktoptest.Start(b)
	running := desktoptest.Run(b, proc.Command(tray))
	desktop.WaitMenu("a-large")
	time.Sleep(3 * settle)

	const idleFor = 2 * time.Minute
	ownBefore, childrenBefore := machinetest.CPU(running.Pid)
	time.Sleep(idleFor)
	own, children := machinetest.CPU(running.Pid)
	b.ReportMetric(100*(own-ownBefore).Seconds()/idleFor.Seconds(), "idle-CPU-%")
	b.ReportMetric(treePSS(running), "resident-MiB")
	assert.Less(b, (own - ownBefore).Seconds(), idleFor.Seconds()/1000)
	assert.Equal(b, childrenBefore, children, "a child ran while nothing changed")

	m.measureNight(b, running)
	measureEdits(b, desktop, large)
}

func (m *machine) measureNight(b *testing.B, running *desktoptest.Process) {
	checks := func() int { return strings.Count(gittest.Read(b, m.DataDir, "runs.jsonl"), `"kind":"check"`) }
	ledgerLines := func() (lines int) {
		for _, p := range m.status().Projects {
			lines += strings.Count(gittest.Read(b, p.Root, ".aoci/ledger.jsonl"), "\n")
		}
		return lines
	}
	checksBefore, ledgerBefore := checks(), ledgerLines()
	ownBefore, childrenBefore := machinetest.CPU(running.Pid)
	require.NoError(b, m.Store.Projects.Update(func(all *store.Projects) {
		for i := range all.Items {
			all.Items[i].AttachedAt = time.Now().AddDate(0, 0, -2)
		}
	}))
	require.Eventually(b, func() bool { return checks() >= checksBefore+20 }, 20*time.Minute, time.Second)
	time.Sleep(settle)
	own, children := machinetest.CPU(running.Pid)
	assert.Equal(b, 20, ledgerLines()-ledgerBefore, "aoci notes each check in its ledger")

	// Our Git calls are among the children, so they are timed again and charged to us.
	var git time.Duration
	for _, p := range m.status().Projects {
		cmd := proc.Command("git", "-C", p.Root, "--no-optional-locks", "status", "--porcelain", "-uall", "--", "aoci.txt", ".aoci")
		require.NoError(b, cmd.Run())
		git += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	aoci, ours := children-childrenBefore-git, own-ownBefore+git
	b.ReportMetric(aoci.Seconds(), "night-aoci-CPU-s")
	b.ReportMetric(100*ours.Seconds()/aoci.Seconds(), "night-added-%")
	if aocitest.Real() {
		assert.Less(b, ours.Seconds(), 0.05*aoci.Seconds())
	}
}

func measureEdits(b *testing.B, desktop *desktoptest.Session, root string) {
	edits := 0
	ours := quantile(0.95, 40, func() float64 {
		edits++
		began := time.Now()
		gittest.Write(b, root, fmt.Sprintf("src/p%d/f%d.go", edits*50, edits*1000), "package edited\n")
		return millisecondsUntil(b, began, func() bool {
			return slices.ContainsFunc(desktop.Menu(), func(item desktoptest.MenuItem) bool {
				return strings.Contains(item.Label, fmt.Sprintf(" %d edit", edits))
			})
		})
	})
	// A poll sees an edit at its next tick, plus the time that its look takes.
	look := millisecondsUntil(b, time.Now(), func() bool { return gittest.Git(b, root, "status", "--porcelain") != "" })
	random := rand.New(rand.NewPCG(4, 0))
	poll := quantile(0.95, 1000, func() float64 { return random.Float64()*60_000 + look })
	b.ReportMetric(ours, "edit-to-tray-p95-ms")
	b.ReportMetric(poll, "60s-poll-p95-ms")
	b.ReportMetric(ours/poll, "edit-ratio")
	assert.Less(b, ours, 2000.0)
}
