package monitor

import (
	"maps"
	"slices"
	"strings"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/i18n"
	"aocitray/backend/link"
	"aocitray/backend/state"
)

// A toast has room for about four lines.
const itemsNamed = 3

// compose names the projects and what changed. A click opens a page, and nothing more.
func compose(lang i18n.Lang, subjects []subject, now time.Time) notify.Notification {
	if len(subjects) > 1 {
		var lines []string
		for _, s := range subjects {
			lines = append(lines, lang.T("notify.line", "name", s.Name, "text", s.describe(lang, now)))
		}
		return notify.Notification{
			Title: lang.T("notify.several.title", "count", len(subjects)), Body: firstFew(lang, lines), Link: link.To(link.Overview),
		}
	}
	s := subjects[0]
	found := s.status.State
	drift := s.status.Drift
	if !found.NeedsAttention() {
		found = state.Unreachable // It is here for its database.
	}
	n := notify.Notification{
		Title: lang.T("notify.line", "name", s.Name, "text", lang.T("state."+string(found))),
		Body:  s.describe(lang, now), Link: link.To(link.Project(s.Slug)),
	}
	if found == state.Drifted {
		files := slices.Concat(drift.Changed, drift.Added, drift.Removed)
		n.Body += "\n" + strings.Join(files[:min(itemsNamed, len(files))], ", ")
		if drift.Total() > itemsNamed {
			n.Body += ", …"
		}
		if s.hold != nil {
			n.Body += "\n" + lang.Text(s.hold.Cause())
		}
		n.Actions = []notify.Button{{Label: lang.T("action.update_index"), Link: link.To(link.Update(s.Slug))}}
	}
	return n
}

// firstFew joins as many lines as a toast has room for, and counts the others.
func firstFew(lang i18n.Lang, lines []string) string {
	if len(lines) <= itemsNamed {
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines[:itemsNamed], "\n") + "\n" + lang.T("notify.more", "count", len(lines)-itemsNamed)
}

func (s subject) describe(lang i18n.Lang, now time.Time) string {
	summary := lang.Text(s.status.Summary)
	switch {
	case s.status.State == state.Unreachable:
		days := int(now.Sub(s.status.Since).Round(24*time.Hour).Hours() / 24)
		return lang.T("notify.failing.body", "days", days, "cause", summary)
	case !s.status.State.NeedsAttention():
		return lang.T("notify.database_failing", "sources", strings.Join(slices.Sorted(maps.Keys(s.status.DatabaseProblems)), ", "))
	}
	return summary
}
