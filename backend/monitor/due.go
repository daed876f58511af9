package monitor

import (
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
		at = status.CheckedAt.Add(min(max(status.CheckedAt.Sub(status.Since), firstRetry), longestRetry))
	}
	if s.activity.Last.After(status.StartedAt) {
		quiet := s.activity.Last.Add(quietBeforeCheck)
		rested := status.CheckedAt.Add(min(restFactor*status.CheckedAt.Sub(status.StartedAt), longestRest))
		if afterEdits := later(quiet, rested); at.IsZero() || afterEdits.Before(at) {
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
