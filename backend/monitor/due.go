package monitor

import (
	"slices"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/monitor/watch"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	quietBeforeCheck = 30 * time.Second
	// After a check, edits wait this many times its duration: at most a tenth of a core.
	restFactor = 9
	// A check during which the machine slept seems to have taken hours.
	longestRest = 30 * time.Minute
	// Asking Git about a merge takes milliseconds, unless the drive has stopped answering.
	gitPatience    = 30 * time.Second
	busyRetry      = time.Minute
	firstRetry     = 5 * time.Minute
	longestRetry   = 12 * time.Hour
	postponeMerge  = time.Minute
	postponeFailed = 5 * time.Minute
)

// subject is one watched project as the monitor sees it at a moment.
type subject struct {
	store.Project
	status   state.Status
	activity watch.Activity
	// hold says why a project that updates by itself was left out of date.
	hold *fault.Error
}

// nextCheck says when and why a project is to be checked. Zero means that only its schedule is left.
func (s subject) nextCheck(now time.Time) (at time.Time, why store.Trigger) {
	status := s.status
	switch {
	case scheduledCheckDue(s.Project, status, now):
		return now, store.TriggerSchedule
	case status.StartedAt.After(now):
		// The clock has been set back. Until a new check, every edit would seem older than the last one.
		return now, store.TriggerRetry
	case status.State == state.Unchecked:
		// Whoever attaches a project checks it; this is for an attach that was interrupted.
		at = s.AttachedAt.Add(busyRetry)
	case status.State == state.Busy:
		at = status.CheckedAt.Add(busyRetry)
	case status.State == state.Unreachable, !status.BusySince.IsZero():
		// Each wait is as long as the trouble has lasted, so the waits double.
		lasted := status.CheckedAt.Sub(status.Since)
		at = status.CheckedAt.Add(min(max(lasted, firstRetry), longestRetry))
	}
	if s.activity.Last.After(status.StartedAt) {
		quiet := s.activity.Last.Add(quietBeforeCheck)
		took := status.CheckedAt.Sub(status.StartedAt)
		rested := status.CheckedAt.Add(min(restFactor*took, longestRest))
		afterEdits := later(quiet, rested)
		if at.IsZero() || afterEdits.Before(at) {
			return afterEdits, store.TriggerEdits
		}
	}
	return at, store.TriggerRetry
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// lastOccurrence is the latest time at or before now that the schedule names, or zero.
// It counts in calendar days, so daylight saving neither skips a day nor doubles one.
func lastOccurrence(schedule store.Schedule, now time.Time) time.Time {
	if schedule.Off {
		return time.Time{}
	}
	year, month, today := now.Date()
	for back := 0; back <= 7; back++ {
		weekday := time.Date(year, month, today-back, 12, 0, 0, 0, time.UTC).Weekday()
		at := time.Date(year, month, today-back, schedule.Hour, schedule.Minute, 0, 0, now.Location())
		if !at.After(now) && (len(schedule.Days) == 0 || slices.Contains(schedule.Days, weekday)) {
			return at
		}
	}
	return time.Time{}
}

// scheduledCheckDue is true once however many times were missed, until a check has finished.
func scheduledCheckDue(p store.Project, status state.Status, now time.Time) bool {
	at := lastOccurrence(p.Schedule, now)
	// A clock that was once far ahead must not silence the checks until it is right.
	covered := func(t time.Time) bool { return !t.Before(at) && t.Before(now.Add(24*time.Hour)) }
	return !at.IsZero() && !covered(status.ScheduledAt) && !covered(p.AttachedAt)
}
