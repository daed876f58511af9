package tray

import (
	"slices"
	"time"

	"aocitray/backend/buildinfo"
	"aocitray/backend/engine"
	"aocitray/backend/link"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/update"
)

const (
	// More would not fit a small screen. Those that need attention come first.
	projectSlots = 24
	maxName      = 36
	maxSentence  = 90
	// Windows holds 127 UTF-16 units, and one character can take two.
	maxTooltip = 63
)

// commands are what the menu can ask for.
type commands interface {
	show(page string)
	check(slug string)
	mute(p store.Project, muted bool)
	snooze(length time.Duration)
	pause(paused bool)
	quit()
}

// menu turns one moment's state into a view.
type menu struct {
	engine.Snapshot
	update update.Standing
	now    time.Time
	do     commands
}

func (m menu) view() view {
	t := m.Lang.T
	paused := m.Settings.Monitor.Paused
	headline, look := m.overall()
	items := []item{
		{label: t("tray.open", "name", buildinfo.Name), click: m.page(link.Overview)},
		{separator: true},
		{label: oneLine(headline, maxSentence)},
	}
	items = append(items, m.projects()...)
	items = append(items,
		item{separator: true},
		m.checkItem("").onlyIf(len(m.Projects) > 0),
		item{label: t("tray.add"), click: m.page(link.Add)},
		item{separator: true},
		item{label: t("tray.snooze"), children: []item{
			{label: t("tray.snooze_hour"), click: func() { m.do.snooze(time.Hour) }},
			{label: t("tray.snooze_hours"), click: func() { m.do.snooze(4 * time.Hour) }},
			{label: t("tray.snooze_day"), click: func() { m.do.snooze(24 * time.Hour) }},
		}}.onlyIf(!m.snoozed()),
		item{
			label: t("tray.wake", "time", m.Settings.Monitor.SnoozedUntil.Local().Format("15:04")), click: func() { m.do.snooze(0) },
		}.onlyIf(m.snoozed()),
		item{label: either(paused, t("tray.resume"), t("tray.pause")), click: func() { m.do.pause(!paused) }},
		item{label: t("tray.settings"), click: m.page(link.Settings)},
		item{
			label: either(m.update.Available != "", t("tray.update_to", "version", m.update.Available), t("tray.updates")),
			click: m.page(link.Settings),
		}.onlyIf(m.update.Enabled),
		item{separator: true},
		item{label: t("tray.quit"), click: m.do.quit},
	)
	return view{look: look, tooltip: oneLine(buildinfo.Name+" · "+headline, maxTooltip), items: items}
}

// overall sums up all projects. The drift of ordinary work shows in the words, never in the icon.
func (m menu) overall() (headline string, l look) {
	t := m.Lang.T
	var attention, aligned, active int
	worstAlarm := engine.ProjectStatus{Shown: state.Aligned, Look: state.LookGood}
	for _, p := range m.Projects {
		if p.Paused {
			continue
		}
		active++
		if p.NeedsAttention {
			attention++
		} else if p.Shown == state.Aligned {
			aligned++
		}
		if p.Alarm && p.Shown.Outranks(worstAlarm.Shown) {
			worstAlarm = p
		}
	}
	switch {
	case m.Problem != nil:
		return m.Lang.Text(m.Problem.Cause()), lookProblem
	case m.Settings.Monitor.Paused:
		return t("tray.paused"), lookPaused
	case len(m.Projects) == 0:
		return t("tray.no_projects"), lookCalm
	case active == 0:
		return t("tray.paused"), lookPaused
	case attention > 0:
		return t("tray.attention", "count", attention), pictureOf(worstAlarm.Look)
	case aligned == active:
		return t("tray.all_aligned"), lookCalm
	}
	return t("tray.some_aligned", "aligned", aligned, "count", active), lookCalm
}

// pictureOf is the icon for an alarm with that look.
func pictureOf(alarm state.Look) look {
	switch alarm {
	case state.LookBad:
		return lookProblem
	case state.LookReview:
		return lookReview
	case state.LookDrift:
		return lookDrifted
	case state.LookAccent, state.LookIdle, state.LookGood:
	}
	return lookCalm
}

func (m menu) projects() []item {
	items := make([]item, projectSlots)
	for i, p := range m.Projects[:min(len(m.Projects), projectSlots)] {
		items[i] = m.project(p)
	}
	more := len(m.Projects) - projectSlots
	return append(items, item{label: m.Lang.T("tray.more", "count", more), click: m.page(link.Overview)}.onlyIf(more > 0))
}

func (m menu) project(p engine.ProjectStatus) item {
	t := m.Lang.T
	summary := p.Summary
	if p.Problem != nil {
		summary = p.Problem.Cause()
	}
	// A job spends model quota and a repair changes files, so each only opens its page.
	next := link.Project(p.Slug)
	if p.Next == state.ActionBuildIndex || p.Next == state.ActionUpdateIndex {
		next = link.Update(p.Slug)
	}
	hasNext := p.Next != state.ActionNone && p.Next != state.ActionCheck && p.Job == nil
	return item{label: oneLine(p.Name, maxName) + "  —  " + m.stateOf(p), children: []item{
		item{label: oneLine(m.Lang.Text(summary), maxSentence)}.onlyIf(!p.Paused),
		item{label: oneLine(m.autoUpdateOf(p), maxSentence)}.onlyIf(p.UpdatesByItself() && !p.Paused),
		item{label: t("action."+string(p.Next)) + "…", click: m.page(next)}.onlyIf(hasNext && !p.Paused),
		{label: t("tray.details"), click: m.page(link.Project(p.Slug))},
		m.checkItem(p.Slug).onlyIf(!p.Paused),
		item{label: either(p.Muted, t("tray.unmute"), t("tray.mute")), click: func() { m.do.mute(p.Project, !p.Muted) }}.onlyIf(!p.Paused),
	}}
}

// autoUpdateOf says when a project updates by itself, or why it has not.
func (m menu) autoUpdateOf(p engine.ProjectStatus) string {
	switch {
	case m.Settings.Monitor.Paused:
		return m.Lang.T("auto.paused")
	case p.AutoHold != nil:
		return m.Lang.Text(p.AutoHold.Cause())
	}
	return m.Lang.T("auto.mode." + string(p.AutoUpdate))
}

func (m menu) stateOf(p engine.ProjectStatus) string {
	t := m.Lang.T
	label := t("state." + string(p.State))
	switch {
	case p.Paused:
		return t("state.paused")
	case p.Job != nil:
		return t("tray.job", "done", p.Job.Done, "total", p.Job.Total)
	case p.State == state.Drifted && p.Drift.Total() > 0:
		label = t("tray.drift", "state", label, "count", p.Drift.Total())
	case p.State == state.Aligned && len(p.DatabaseProblems) > 0:
		label = t("tray.database")
	}
	if p.EditsSinceCheck > 0 {
		label += " · " + t("tray.edits", "count", p.EditsSinceCheck)
	}
	if p.UpdatesByItself() {
		label += " · " + t("auto.tray")
	}
	if p.Muted {
		label += " · " + t("tray.muted")
	}
	return label
}

func (m menu) checkItem(slug string) item {
	if slices.ContainsFunc(m.Tasks, func(task engine.Task) bool { return task.Operation == checkOperation }) {
		return item{label: m.Lang.T("tray.checking")}
	}
	return item{label: m.Lang.T("action.check"), click: func() { m.do.check(slug) }}
}

func (m menu) snoozed() bool { return m.now.Before(m.Settings.Monitor.SnoozedUntil) }

func (m menu) page(page string) func() { return func() { m.do.show(page) } }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
