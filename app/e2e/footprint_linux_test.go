package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Long enough for the resident to hand back what starting up took.
const settle = 6 * time.Second

func emptyWails(t testing.TB) string {
	return machinetest.Build(t, machinetest.Program{Package: "./app/e2e/testdata/emptywails", Name: "emptywails", Cgo: true, Tags: "desktop,production,webkit2_41"})
}

func medianOfFive(measure func() float64) float64 { return quantile(0.5, 5, measure) }

func quantile(q float64, samples int, measure func() float64) float64 {
	values := make([]float64, samples)
	for i := range values {
		values[i] = measure()
	}
	slices.Sort(values)
	return values[int(q*float64(samples))]
}

// millisecondsUntil polls as fast as it can without taking a core.
func millisecondsUntil(t testing.TB, began time.Time, holds func() bool) float64 {
	for !holds() {
		require.Less(t, time.Since(began), 2*desktoptest.Patience)
		time.Sleep(5 * time.Millisecond)
	}
	return time.Since(began).Seconds() * 1000
}

func treePSS(p *desktoptest.Process) float64 {
	return machinetest.PSS(append(machinetest.Descendants(p.Pid), p.Pid)...)
}

// sources is a project of that many small files, twenty to a folder.
func sources(count int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("src/p%d/f%d.go", i/20, i)] = fmt.Sprintf("package p\n\nconst N%d = %d\n", i, i)
	}
	return files
}

// settledIn attaches indexed projects and ends the guide, so that starting opens no window.
func (m *machine) settledIn(projects int) (roots []string) {
	for i := range projects {
		roots = append(roots, aocitest.IndexedWith(m.T, m.Aoci, fmt.Sprint("app", i), sources(40)))
		m.Must("attach", roots[i])
	}
	require.NoError(m.T, m.Store.Settings.Update(func(s *store.Settings) { s.Guide.Done = true }))
	return roots
}

func BenchmarkIdleResident(b *testing.B) {
	m := installedMachine(b, aocitest.StandIn(b))
	baseline, tray := emptyWails(b), desktoptest.InstallTray(b)
	m.settledIn(20)
	desktop := desktoptest.Start(b)
	var iconUp []float64
	idle := func(name string, args ...string) float64 {
		began := time.Now()
		running := desktoptest.Run(b, proc.Command(name, args...))
		defer running.Stop()
		if name == tray {
			iconUp = append(iconUp, millisecondsUntil(b, began, func() bool { return len(desktop.TrayIcons()) > 0 }))
		}
		time.Sleep(settle)
		return treePSS(running)
	}
	// The alternative to two programs is one that hides its window. A blank page is the least that costs.
	hidden := medianOfFive(func() float64 { return idle(baseline, "hidden") })
	ours := medianOfFive(func() float64 { return idle(tray) })
	slices.Sort(iconUp)
	b.ReportMetric(hidden, "hidden-wails-MiB")
	b.ReportMetric(ours, "resident-MiB")
	b.ReportMetric(ours/hidden, "memory-ratio")
	b.ReportMetric(iconUp[2], "icon-up-ms")
	assert.LessOrEqual(b, ours/hidden, 1.0/6, "%.1f MiB against %.1f", ours, hidden)
	assert.LessOrEqual(b, iconUp[2], 300.0)
}

// A year is a nightly check each day, and twenty checks after edits on each of the last 33 days.
// The oldest of those are due to be pruned, so starting rewrites the history.
func BenchmarkPeakWhileStartingWith100ProjectsAndAYearOfRuns(b *testing.B) {
	m := installedMachine(b, aocitest.StandIn(b))
	tray := desktoptest.InstallTray(b)
	m.settledIn(100)
	var history []byte
	for _, p := range m.status().Projects {
		runs, err := m.Store.Runs(p.Slug)
		require.NoError(b, err)
		add := func(daysAgo, count int, trigger store.Trigger) {
			run := runs[0]
			run.StartedAt, run.Trigger = time.Now().AddDate(0, 0, -daysAgo), trigger
			line, _ := json.Marshal(run)
			history = append(history, slices.Repeat(append(line, '\n'), count)...)
		}
		for daysAgo := 365; daysAgo > 0; daysAgo-- {
			add(daysAgo, 1, store.TriggerSchedule)
			if daysAgo <= 33 {
				add(daysAgo, 20, store.TriggerEdits)
			}
		}
	}
	historyPath := m.Store.Path(store.RunsFile)
	require.NoError(b, os.WriteFile(historyPath, history, 0o600))
	desktop := desktoptest.Start(b)
	running := desktoptest.Run(b, proc.Command(tray))
	desktop.WaitMenu("app0")
	desktoptest.Wait(b, "the history to be pruned", func() bool {
		info, err := os.Stat(historyPath)
		return err == nil && info.Size() < int64(len(history))
	})
	time.Sleep(settle)
	peak := machinetest.PeakRSS(running.Pid)
	b.ReportMetric(float64(len(history))/(1<<20), "history-MiB")
	b.ReportMetric(peak, "peak-RSS-MiB")
	b.ReportMetric(treePSS(running), "settled-MiB")
	assert.Less(b, peak, 60.0)
}

func BenchmarkGrowthOverAThousandChecks(b *testing.B) {
	m := installedMachine(b, aocitest.StandIn(b))
	tray := desktoptest.InstallTray(b)
	m.settledIn(20)
	desktop := desktoptest.Start(b)
	running := desktoptest.Run(b, proc.Command(tray))
	desktop.WaitMenu("app0")
	address, _ := apiclient.Find(m.Store)
	after := func(rounds int) float64 {
		for range rounds {
			require.NoError(b, address.Call(b.Context(), "project.check", api.ProjectRef{}, nil))
		}
		time.Sleep(settle)
		return treePSS(running)
	}
	// The first night's checks bring in code that an idle resident has not touched.
	first, last := after(1), after(50)
	b.ReportMetric(first, "after-20-checks-MiB")
	b.ReportMetric(last, "after-1020-checks-MiB")
	b.ReportMetric(last/first, "growth-ratio")
	assert.Less(b, last/first, 1.05, "%.1f MiB, then %.1f", first, last)
}

// Both programs show their window when its page has loaded.
func BenchmarkWindowPaint(b *testing.B) {
	m := installedMachine(b, aocitest.StandIn(b))
	baseline := emptyWails(b)
	tray, window := desktoptest.InstallApp(b)
	m.settledIn(20)
	desktop := desktoptest.Start(b)
	desktoptest.Run(b, proc.Command(tray))
	desktop.WaitMenu("app0")
	paint := func(program, title string) float64 {
		began := time.Now()
		running := desktoptest.Run(b, proc.Command(program))
		defer time.Sleep(time.Second)
		defer running.Stop()
		return millisecondsUntil(b, began, func() bool { return len(desktop.Windows(title)) > 0 })
	}
	empty := quantile(0.5, 9, func() float64 { return paint(baseline, "^Empty Wails$") })
	ours := quantile(0.5, 9, func() float64 { return paint(window, "^AOCI Tray$") })
	b.ReportMetric(empty, "empty-wails-ms")
	b.ReportMetric(ours, "window-ms")
	b.ReportMetric(ours/empty, "paint-ratio")
	assert.LessOrEqual(b, ours/empty, 1.2)
}

func BenchmarkStatusWith200ProjectsAndAYearOfRuns(b *testing.B) {
	m := installedMachine(b, aocitest.StandIn(b))
	root := m.settledIn(1)[0]
	for name := range sources(40) {
		require.NoError(b, os.WriteFile(filepath.Join(root, name), []byte("package edited\n"), 0o644))
	}
	m.Run("check")
	sample := m.status().Projects[0]
	runs, err := m.Store.Runs(sample.Slug)
	require.NoError(b, err)
	for day := range 30 {
		sample.Nights[time.Now().AddDate(0, 0, -day).Format(time.DateOnly)] = state.Drifted
	}
	var projects store.Projects
	var history []byte
	states := map[string]state.Status{}
	for i := range 200 {
		sample.Slug, runs[0].Project = fmt.Sprint("p", i), fmt.Sprint("p", i)
		projects.Items, states[sample.Slug] = append(projects.Items, sample.Project), sample.Status
		line, _ := json.Marshal(runs[0])
		history = append(history, slices.Repeat(append(line, '\n'), 365)...)
	}
	require.NoError(b, m.Store.Projects.Update(func(all *store.Projects) { *all = projects }))
	require.NoError(b, m.Store.States.Update(func(all *store.States) { all.Projects = states }))
	require.NoError(b, os.WriteFile(m.Store.Path(store.RunsFile), history, 0o600))
	require.Len(b, m.status().Projects, 200)

	timed := func(args ...string) float64 {
		return quantile(0.5, 31, func() float64 {
			return millisecondsUntil(b, time.Now(), func() bool { return m.Run(args...).Exit == 0 })
		})
	}
	start, status := timed("--version"), timed("status", "--json")
	b.ReportMetric(start, "bare-start-ms")
	b.ReportMetric(status, "status-ms")
	b.ReportMetric(status/start, "status-ratio")
	assert.LessOrEqual(b, status, 50.0)
}
