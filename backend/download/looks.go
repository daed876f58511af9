package download

import (
	"time"

	"aocitray/backend/fault"
)

const (
	lookEvery = 24 * time.Hour
	// Sooner than a day, or a network that is never up at login would never be tried at another hour.
	retryAfter = 4 * time.Hour
)

// Looks is the history of a daily look for something new.
type Looks struct {
	TriedAt  time.Time `json:"tried_at,omitzero"`
	LookedAt time.Time `json:"looked_at,omitzero"`
	// Problem is why the last try failed.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Due reports whether it is time to look. A clock that was set back does not put that off for long.
func (l Looks) Due(now time.Time) bool {
	since := now.Sub(l.TriedAt).Abs()
	return since >= lookEvery || l.Problem != nil && since >= retryAfter
}

// Note records a try.
func (l *Looks) Note(now time.Time, failure error) {
	l.TriedAt = now
	l.Problem = fault.From(failure)
	if failure == nil {
		l.LookedAt = now
	}
}
