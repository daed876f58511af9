package monitor

import (
	"slices"
	"time"

	"aocitray/backend/state"
	"aocitray/backend/store"
)

// lastOccurrence is the latest time at or before now that the schedule names, or zero.
// It counts in calendar days, so daylight saving neither skips a day nor doubles one.
func lastOccurrence(schedule store.Schedule, now time.Time) time.Time {
	year, month, today := now.Date()
	for back := 0; back <= 7 && !schedule.Off; back++ {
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
