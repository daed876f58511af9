package browsertest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/project/history"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

var (
	sampleFolders = []string{"checkout", "checkout/payment", "catalog", "checkout", "accounts", "search", "catalog/images", "checkout", "shipping", "admin", "catalog"}
	sampleNames   = strings.Fields("cart client routes service store events model view form config errors hooks session queue schema cache limits totals rules format")
)

func samplePath(i int) string {
	return sampleFolders[i%len(sampleFolders)] + "/" + sampleNames[i%len(sampleNames)] + ".ts"
}

func sampleSource(i, revision int) string {
	return strings.Repeat(fmt.Sprintf("export function %s%d(order: Order) {\n  return order.total\n}\n", sampleNames[i%len(sampleNames)], i), 12+i*7%50+revision*5)
}

func sampleFiles(count int) map[string]string {
	files := map[string]string{"login.test.ts": "test('login')\n"}
	for i := range count {
		files[samplePath(i)] = sampleSource(i, 0)
	}
	return files
}

// age gives a project the history of that many nights, some of them drifted.
func (m *machine) age(root string, nights, rhythm int) {
	p, status := m.Project(root)
	for ago := nights; ago > 0; ago-- {
		run := store.NewRun(p.Slug, store.RunCheck, store.TriggerSchedule)
		year, month, day := time.Now().Date()
		run.StartedAt, run.DurationMS = time.Date(year, month, day-ago, 3, 0, 0, 0, time.Local), 900
		run.State, run.Entries = state.Aligned, status.Entries*(100-ago/3*3)/100
		if ago%rhythm < 2 {
			run.State, run.Changed = state.Drifted, 3+ago*7%17
		}
		require.NoError(m.T, m.Store.AppendRun(run))
		status.Nights[run.StartedAt.Format(time.DateOnly)] = run.State
	}
	require.NoError(m.T, m.Store.UpdateStatus(p.Slug, func(s *state.Status) { s.Nights, s.ScheduledAt = status.Nights, time.Now() }))
	require.NoError(m.T, m.Store.UpdateProject(p.Slug, func(p *store.Project) { p.AttachedAt = p.AttachedAt.AddDate(0, 0, -nights-1) }))
}

// furnish gives the machine five projects with a month behind them. The pictures in docs/images show these.
func (m *machine) furnish() {
	t := m.T
	m.command("install")
	shop := m.madeUpIndex("storefront", 184)
	m.command("attach", shop)
	mobile := m.attached("mobile-app", sampleFiles(96))
	m.age(shop, 29, 7)
	m.age(mobile, 29, 11)
	m.age(m.attached("billing-service", sampleFiles(127)), 29, 9)
	m.age(m.attached("design-system", sampleFiles(58)), 17, 12)
	m.command("attach", gittest.New(t, "data-pipeline", sampleFiles(73)))
	for i := range 24 {
		gittest.Write(t, shop, samplePath(i*5), sampleSource(i*5, 1))
	}
	for i := range 6 {
		gittest.Write(t, shop, "coupons/"+sampleNames[i]+".ts", sampleSource(i, 2))
	}
	for _, i := range []int{9, 31, 42} {
		require.NoError(t, os.Remove(filepath.Join(shop, samplePath(i))))
	}
	gittest.Write(t, mobile, "login.test.ts", "test('logout')\n")
	m.command("check")
}

func TestEveryScreenIsAccessibleInBothLanguagesAndThemes(t *testing.T) {
	m := newMachine(t)
	m.furnish()
	m.drive("screens", nil)
}

// The verdicts are stored as a check would have left them: making the files would take minutes.
func TestTwoHundredProjectsAndFiftyThousandFilesStayLight(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	put(t, m.Store.Settings, func(s *store.Settings) { s.Monitor.Paused = true })
	evidence := history.Evidence{Run: store.NewRun("p0", store.RunCheck, store.TriggerPerson)}
	for i := range 50_000 {
		evidence.Drift.Changed = append(evidence.Drift.Changed, fmt.Sprintf("area%d/part%d/file%05d.go", i%40, i%7, i))
	}
	evidence.Drift.ChangedTotal = len(evidence.Drift.Changed)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	require.NoError(t, errors.Join(json.NewEncoder(packer).Encode(evidence), packer.Close()))
	gittest.Write(t, m.DataDir, "evidence/p0/"+evidence.Run.ID+".json.gz", packed.String())
	var projects []store.Project
	states := map[string]state.Status{}
	for i := range 200 {
		slug := fmt.Sprint("p", i)
		projects = append(projects, store.Project{Slug: slug, Name: fmt.Sprint("project ", i), Root: filepath.Join(m.Home, slug), Entry: store.EntryShared})
		states[slug] = state.Status{
			State: state.Drifted, Next: state.ActionUpdateIndex, RunID: evidence.Run.ID, Drift: evidence.Drift.Cut(20), Entries: 50_000, Files: 50_000,
			Summary: i18n.M("summary.drifted", "count", 50_000, "added", 0, "changed", 50_000, "removed", 0),
		}
	}
	put(t, m.Store.Projects, func(stored *store.Projects) { stored.Items = projects })
	put(t, m.Store.States, func(stored *store.States) { stored.Projects = states })

	m.drive("large", nil)
}
