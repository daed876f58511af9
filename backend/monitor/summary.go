package monitor

import (
	"log/slog"
	"slices"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/i18n"
	"aocitray/backend/link"
	"aocitray/backend/spend"
	"aocitray/backend/store"
)

// Updates by day wait for the next night's summary, or for this long after the last one.
const summaryEvery = 24 * time.Hour

func (m *Monitor) keepForSummary(job store.Run, nightly bool) {
	err := m.autoUpdates.Update(func(all *store.AutoUpdates) {
		all.Untold = append(all.Untold, job.ID)
		all.SummaryDue = all.SummaryDue || nightly
	})
	if err != nil {
		slog.Warn("keeping an update for the summary", "project", job.Project, "error", err)
	}
}

// summarizeUpdates says in one notification what all updates by themselves have written and spent.
func (m *Monitor) summarizeUpdates(settings store.MonitorSettings, now time.Time) error {
	stored, err := m.autoUpdates.Read()
	due := len(stored.Untold) > 0 && (stored.SummaryDue || now.Sub(stored.ToldAt).Abs() >= summaryEvery)
	if err != nil || !due || m.updating.Load() || !m.mayNotify(settings, now) {
		return err
	}
	summary, err := m.untoldWork(stored.Untold)
	if err != nil {
		return err
	}
	// Stored first: a summary that is lost is still in the history, and one that repeats is a nuisance.
	err = m.autoUpdates.Update(func(all *store.AutoUpdates) {
		all.Untold = nil
		all.SummaryDue = false
		all.ToldAt = now
	})
	if err != nil || len(summary.projects) == 0 {
		return err
	}
	return m.Notify(summary.notification(m.store.Lang()))
}

// updateSummary is what some jobs did, in all and by project.
type updateSummary struct {
	total    spend.Total
	projects []store.Project
	changed  map[string]int
}

// untoldWork leaves out the projects that are muted or gone.
func (m *Monitor) untoldWork(ids []string) (updateSummary, error) {
	summary := updateSummary{changed: map[string]int{}}
	projects, err := m.store.Projects.Read()
	if err != nil {
		return summary, err
	}
	jobs, err := m.store.JobRuns()
	prices, _ := spend.Ledger{Store: m.store}.Prices()
	for _, job := range jobs {
		p, attached := projects.BySlug(job.Project)
		if !attached || p.Muted || !slices.Contains(ids, job.ID) {
			continue
		}
		if _, listed := summary.changed[p.Slug]; !listed {
			summary.projects = append(summary.projects, p)
		}
		summary.changed[p.Slug] += job.Written + job.Removed
		summary.total.Add(job, prices)
	}
	return summary, err
}

func (s updateSummary) notification(lang i18n.Lang) notify.Notification {
	var lines []string
	for _, p := range s.projects {
		lines = append(lines, lang.T("notify.line", "name", p.Name, "text", lang.T("auto.summary.entries", "count", s.changed[p.Slug])))
	}
	page := link.Overview
	if len(s.projects) == 1 {
		page = link.Project(s.projects[0].Slug)
	}
	// What was spent comes first, since a toast cuts its last lines.
	body := s.total.Sentence(lang) + "\n" + firstFew(lang, lines)
	return notify.Notification{Title: lang.T("auto.summary.title"), Body: body, Link: link.To(page), Silent: true}
}
