package monitor

import (
	"context"
	"log/slog"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// A project that updates by itself gets one try after each scheduled check, and in the quiet mode
// one after each pause in the editing. While a try is to come, its drift is no news. A try that
// fails leaves a "hold", which is its cause. The drift is then told as any other project's is.

const (
	quietBeforeUpdate = 30 * time.Minute
	// After a hold, pauses in the editing bring no further try for this long.
	restAfterHold = 24 * time.Hour
	// After this many failed jobs in a row, only the person can start it again.
	mostFailedUpdates = 3
)

// turn is what becomes of a project's drift in one step.
type turn int

const (
	// leftToPerson is for a project with no drift, or none that we will update.
	leftToPerson turn = iota
	updateLater
	updateNow
)

// updateUnasked starts an update that is due. If none is, it returns the subjects that may be announced.
func (m *Monitor) updateUnasked(ctx context.Context, subjects []subject, now time.Time) (announceable []subject) {
	stored, err := m.autoUpdates.Read()
	if err != nil {
		slog.Warn("reading how updates went", "error", err)
		return subjects
	}
	for _, s := range subjects {
		last := stored.Of(s.Project)
		switch m.turnOf(s, last, now) {
		case updateNow:
			if m.startUpdate(ctx, s, last, now) {
				return nil
			}
		case updateLater:
			continue
		case leftToPerson:
			last = m.closeAttempt(s, last, now)
		}
		s.hold = last.Hold
		announceable = append(announceable, s)
	}
	return announceable
}

// hasNewNight is true after a scheduled check that no update has followed yet. A check from before
// the consent does not count, unless a clock that was ahead has dated the consent.
func (s subject) hasNewNight(last store.AutoAttempt, now time.Time) bool {
	consented := s.status.ScheduledAt.After(s.AutoSince) || s.AutoSince.After(now)
	return consented && !s.status.ScheduledAt.Equal(last.Night)
}

func (m *Monitor) turnOf(s subject, last store.AutoAttempt, now time.Time) turn {
	// A first build is never "drifted".
	if !s.UpdatesByItself() || s.status.State != state.Drifted || last.Failures >= mostFailedUpdates {
		return leftToPerson
	}
	if !s.hasNewNight(last, now) {
		resting := last.Hold != nil && now.Sub(last.At) < restAfterHold
		if s.AutoUpdate != store.AutoQuiet || resting {
			return leftToPerson
		}
		// The last try counts too, so that nothing can make tries follow each other.
		lastActivity := later(later(s.activity.Last, s.status.Since), last.At)
		if now.Sub(lastActivity) < quietBeforeUpdate || m.BatterySaver() {
			return updateLater
		}
	}
	if m.Occupied(s.Project) || m.HasJob(s.Project) || m.AgentAtWork(s.Project) {
		return updateLater
	}
	return updateNow
}

// closeAttempt notes that a night found nothing to update, and lifts the hold of an index that is
// up to date again. A night whose check gave no verdict stays open until its retry.
func (m *Monitor) closeAttempt(s subject, last store.AutoAttempt, now time.Time) store.AutoAttempt {
	closed := last
	if s.UpdatesByItself() && s.hasNewNight(last, now) && s.status.State.Conclusive() {
		closed.Night = s.status.ScheduledAt
	}
	if s.status.State == state.Aligned {
		closed.Hold, closed.Failures = nil, 0
	}
	if closed != last {
		m.saveAttempt(s.Slug, closed)
	}
	return closed
}

// startUpdate runs the update beside the checks. It reports whether it could.
func (m *Monitor) startUpdate(ctx context.Context, s subject, last store.AutoAttempt, now time.Time) bool {
	nightly := s.hasNewNight(last, now)
	// The try is stored as failed before it begins, so that neither a crash nor a full disk repeats it.
	// It is never dated before the consent, which would void it, even if the clock has been set back.
	attempt := store.AutoAttempt{
		Night: s.status.ScheduledAt, At: later(now, s.AutoSince),
		Hold: fault.New("job_interrupted"), Failures: last.Failures + 1,
	}
	if !m.saveAttempt(s.Slug, attempt) {
		return false
	}
	m.updating.Store(true)
	m.updates.Go(func() {
		defer m.Wake()
		defer m.updating.Store(false)
		job, err := m.Update(ctx, s.Project, now)
		m.saveAttempt(s.Slug, afterJob(attempt, job, err))
		if job.Written+job.Removed > 0 || job.Tokens > 0 {
			m.keepForSummary(job, nightly)
		}
	})
	return true
}

// afterJob corrects an attempt that was stored as failed.
func afterJob(attempt store.AutoAttempt, job store.Run, err error) store.AutoAttempt {
	attempt.Hold = fault.From(err)
	switch {
	case err == nil:
		attempt.Failures = 0
	case job.ID == "" || fault.Code(err) == fault.JobStopped:
		attempt.Failures-- // Nothing began, or the person stopped it.
	case attempt.Failures >= mostFailedUpdates:
		attempt.Hold = fault.New("auto_given_up", "count", attempt.Failures)
	}
	return attempt
}

func (m *Monitor) saveAttempt(slug string, attempt store.AutoAttempt) (saved bool) {
	err := m.autoUpdates.Update(func(all *store.AutoUpdates) { all.Projects[slug] = attempt })
	if err != nil {
		slog.Warn("storing how an update went", "project", slug, "error", err)
	}
	return err == nil
}
