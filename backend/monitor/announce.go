package monitor

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/link"
	"aocitray/backend/platform/digest"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	repeatAfter = 7 * 24 * time.Hour
	// An unplugged drive is no news. Two days of failed checks are.
	failingTooLong = 48 * time.Hour
	// Checks begin a few moments later on some nights than on others.
	slack = time.Hour
)

// announcement is what the person was last told about a project. It ends when the trouble does.
type announcement struct {
	Signature string    `json:"signature,omitempty"`
	At        time.Time `json:"at,omitzero"`
	// Damage is true when that was a broken index, which is news even after drift has been told.
	Damage bool `json:"damage,omitempty"`
	// Night is the last scheduled check that was weighed for a summary.
	Night time.Time `json:"night,omitzero"`
	// DatabaseFailingSince is when a database first could not be checked.
	DatabaseFailingSince time.Time `json:"database_failing_since,omitzero"`
}

type announcements struct {
	Projects map[string]announcement `json:"projects"`
}

func noAnnouncements() announcements { return announcements{Projects: map[string]announcement{}} }

// announce sends at most one notification, for all projects together. What cannot be said now,
// because the person is away or has snoozed, is judged afresh next time, so it is never stale.
func (m *Monitor) announce(subjects []subject, settings store.MonitorSettings, now time.Time) error {
	if err := m.loadTold(); err != nil {
		return err
	}
	before := maps.Clone(m.told)
	var news, troubled []subject
	var failures error
	summaryDue := false
	for _, s := range subjects {
		last := s.updateAnnouncement(m.told[s.Slug], now)
		reportable := !s.Muted && s.reportable(last)
		urgent := s.cannotWaitForTheNight(settings, now)
		forSummary := reportable && s.dueForSummary(last, now)

		if reportable {
			troubled = append(troubled, s)
		}
		if forSummary || (reportable && urgent && s.neverTold(last)) {
			news = append(news, s)
		} else if s.status.State.Conclusive() {
			// This night had nothing to tell. One without a verdict is judged again after its retry.
			last.Night = s.status.ScheduledAt
		}
		if forSummary || urgent {
			failures = errors.Join(failures, m.raiseAlarm(s))
		}
		summaryDue = summaryDue || forSummary
		m.told[s.Slug] = last
	}
	if summaryDue {
		news = troubled // A summary also names the trouble that is not new.
	}
	if len(news) > 0 && m.mayNotify(settings, now) {
		failures = errors.Join(failures, m.tell(news, now))
	}
	if maps.Equal(before, m.told) {
		return failures
	}
	return errors.Join(failures, m.saveTold())
}

// mayNotify holds every kind of notification back while the person is away or wants quiet.
func (m *Monitor) mayNotify(settings store.MonitorSettings, now time.Time) bool {
	quietUntil := later(settings.SnoozedUntil, m.notifyAfter)
	return !settings.Paused && !now.Before(quietUntil) && m.Present()
}

func (m *Monitor) loadTold() error {
	if m.told != nil {
		return nil
	}
	stored, err := m.announced.Read()
	if err != nil {
		return err
	}
	m.told = maps.Clone(stored.Projects)
	return nil
}

func (m *Monitor) saveTold() error {
	return m.announced.Update(func(all *announcements) { all.Projects = m.told })
}

// raiseAlarm makes the icon say what the notification does.
func (m *Monitor) raiseAlarm(s subject) error {
	if s.status.Alarm || !s.status.State.NeedsAttention() {
		return nil
	}
	return m.store.UpdateStatus(s.Slug, func(status *state.Status) {
		// A check may have ended since s was read.
		status.Alarm = status.State.Alarm(true, status.Alarm)
	})
}

func (m *Monitor) tell(news []subject, now time.Time) error {
	if err := m.Notify(compose(m.store.Lang(), news, now)); err != nil {
		m.notifyAfter = now.Add(postponeFailed)
		return err
	}
	for _, s := range news {
		last := m.told[s.Slug]
		last.Signature = s.signature()
		last.At = now
		last.Night = s.status.ScheduledAt
		last.Damage = s.status.State == state.Broken
		m.told[s.Slug] = last
	}
	return nil
}

// updateAnnouncement notes when a database began to fail, and forgets what was told once it no
// longer holds: the project is well again, or its slug now belongs to another.
func (s subject) updateAnnouncement(last announcement, now time.Time) announcement {
	databaseFails := len(s.status.DatabaseProblems) > 0
	if !databaseFails {
		last.DatabaseFailingSince = time.Time{}
	} else if last.DatabaseFailingSince.IsZero() {
		last.DatabaseFailingSince = now
	}
	well := s.status.State == state.Aligned && !databaseFails
	if well || last.At.Before(s.AttachedAt) {
		last.Signature = ""
		last.At = time.Time{}
	}
	return last
}

// reportable is true for trouble that a check found, and for checks that have failed for days.
func (s subject) reportable(last announcement) bool {
	failingSince := last.DatabaseFailingSince
	if s.status.State == state.Unreachable {
		failingSince = s.status.Since
	} else if s.status.State.NeedsAttention() {
		return true
	}
	// Measured to the last check, so that a machine that was switched off is not said to have failed.
	return !failingSince.IsZero() && s.status.CheckedAt.Sub(failingSince) >= failingTooLong-slack
}

// dueForSummary is true after a night's check, if the trouble has changed or was last told a week ago.
func (s subject) dueForSummary(last announcement, now time.Time) bool {
	worthTelling := s.signature() != last.Signature || now.Sub(last.At) >= repeatAfter-slack
	newNight := !s.status.ScheduledAt.Equal(last.Night)
	return worthTelling && (newNight || s.status.State == state.Unreachable)
}

// neverTold is true until this trouble is first told. Damage is new even after drift has been told.
func (s subject) neverTold(last announcement) bool {
	newDamage := s.status.State == state.Broken && !last.Damage
	return last.At.IsZero() || newDamage
}

// cannotWaitForTheNight is true for damage, and for much drift, once the person has stopped editing.
func (s subject) cannotWaitForTheNight(settings store.MonitorSettings, now time.Time) bool {
	lastEdit := later(s.activity.Last, s.status.Since)
	if now.Sub(lastEdit) < time.Duration(settings.QuietMinutes)*time.Minute {
		return false
	}
	found := s.status.State
	if found == state.Broken {
		return true
	}
	drift := s.status.Drift
	much := drift.AddedTotal+drift.RemovedTotal >= settings.AddedOrRemoved || drift.ChangedTotal >= settings.Changed
	return much && found.Conclusive() && found.NeedsAttention()
}

// signature changes when the trouble does.
func (s subject) signature() string {
	status := s.status
	facts := fmt.Sprint(status.State, status.Summary.Key, status.Drift, status.DatabaseReview, slices.Sorted(maps.Keys(status.DatabaseProblems)))
	return digest.Short(facts)
}

// announceFailure speaks up when checks have not even been storable for days, as on a full disk.
func (m *Monitor) announceFailure(err error, settings store.MonitorSettings) {
	now := m.Now()
	if m.failingSince.IsZero() {
		m.failingSince = now
	}
	if now.Sub(m.failingSince) < failingTooLong || !m.mayNotify(settings, now) {
		return
	}
	lang := m.store.Lang()
	problem := fault.From(err)
	body := lang.Text(problem.Cause()) + " " + lang.Text(problem.Next())
	notification := notify.Notification{Title: lang.T("notify.failing.title"), Body: body, Link: link.To(link.Overview)}
	if m.Notify(notification) == nil {
		m.failingSince = now.Add(repeatAfter - failingTooLong) // It is told again in a week.
	}
}
