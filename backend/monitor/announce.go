package monitor

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/link"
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

// announce sends at most one notification, for all projects together. What cannot be said now,
// because the person is away or has snoozed, is weighed afresh next time, so it is never stale.
func (m *Monitor) announce(subjects []subject, settings store.MonitorSettings, now time.Time) error {
	if m.told == nil {
		stored, err := m.announced.Read()
		if err != nil {
			return err
		}
		m.told = map[string]announcement{}
		maps.Copy(m.told, stored.Projects)
	}
	before := maps.Clone(m.told)
	var news, remaining []subject
	var failure error
	nightly := false
	for _, s := range subjects {
		last, found := s.recall(m.told[s.Slug], now), s.status.State
		byDay := s.worthItByDay(settings, now)
		reportable := !s.Muted && s.reportable(last)
		changed := reportable && (s.signature() != last.Signature || now.Sub(last.At) >= repeatAfter-slack)
		byNight := changed && (!s.status.ScheduledAt.Equal(last.Night) || found == state.Unreachable)
		switch {
		case byNight, reportable && byDay && (last.At.IsZero() || found == state.Broken && !last.Damage):
			nightly, news = nightly || byNight, append(news, s)
		case found != state.Busy && found != state.Unreachable:
			// A night's check that gave no verdict is weighed once its retry has.
			last.Night = s.status.ScheduledAt
		}
		if (byDay || byNight) && found.NeedsAttention() && !s.status.Alarm {
			failure = errors.Join(failure, m.store.UpdateStatus(s.Slug, func(status *state.Status) { status.Alarm = status.State.NeedsAttention() }))
		}
		if m.told[s.Slug] = last; reportable {
			remaining = append(remaining, s)
		}
	}
	if nightly {
		news = remaining
	}
	if len(news) > 0 && !now.Before(later(settings.SnoozedUntil, m.notifyAfter)) && m.Present() {
		failure = errors.Join(failure, m.tell(news, now))
	}
	if maps.Equal(before, m.told) {
		return failure
	}
	return errors.Join(failure, m.announced.Update(func(all *announcements) error {
		all.Projects = m.told
		return nil
	}))
}

func (m *Monitor) tell(news []subject, now time.Time) error {
	if err := m.Notify(compose(m.store.Lang(), news, now)); err != nil {
		m.notifyAfter = now.Add(postponeFailed)
		return err
	}
	for _, s := range news {
		last := m.told[s.Slug]
		last.Signature, last.At, last.Night, last.Damage = s.signature(), now, s.status.ScheduledAt, s.status.State == state.Broken
		m.told[s.Slug] = last
	}
	return nil
}

// recall brings the last announcement up to date: a project that is well again starts afresh.
func (s subject) recall(last announcement, now time.Time) announcement {
	if len(s.status.DatabaseProblems) == 0 {
		last.DatabaseFailingSince = time.Time{}
	} else if last.DatabaseFailingSince.IsZero() {
		last.DatabaseFailingSince = now
	}
	if s.status.State == state.Aligned && last.DatabaseFailingSince.IsZero() || last.At.Before(s.AttachedAt) {
		last.Signature, last.At = "", time.Time{}
	}
	return last
}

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

// worthItByDay is true for damage, and for much drift, once the person has stopped editing.
func (s subject) worthItByDay(settings store.MonitorSettings, now time.Time) bool {
	drift, found := s.status.Drift, s.status.State
	much := drift.AddedTotal+drift.RemovedTotal >= settings.AddedOrRemoved || drift.ChangedTotal >= settings.Changed
	lastEdit := later(s.activity.Last, s.status.Since)
	quiet := now.Sub(lastEdit) >= time.Duration(settings.QuietMinutes)*time.Minute
	return quiet && (found == state.Broken || much && (found == state.Drifted || found == state.NeedsReview))
}

func (s subject) signature() string {
	status := s.status
	facts := fmt.Append(nil, status.State, status.Summary.Key, status.Drift, status.DatabaseReview, slices.Sorted(maps.Keys(status.DatabaseProblems)))
	return fmt.Sprintf("%.8x", sha256.Sum256(facts))
}

// announceFailure speaks up when checks have not even been storable for days, as on a full disk.
func (m *Monitor) announceFailure(err error) {
	now := m.Now()
	if m.failingSince.IsZero() {
		m.failingSince = now
	}
	if now.Sub(m.failingSince) < failingTooLong || !m.Present() {
		return
	}
	lang, problem := m.store.Lang(), fault.From(err)
	body := lang.Text(problem.Cause()) + " " + lang.Text(problem.Next())
	if m.Notify(notify.Notification{Title: lang.T("notify.failing.title"), Body: body, Link: link.To(link.Overview)}) == nil {
		m.failingSince = now.Add(repeatAfter - failingTooLong)
	}
}
