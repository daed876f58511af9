package engine

import (
	"time"

	"aocitray/backend/store"
)

// Snooze holds back notifications for a while. Checks go on. A length of 0 ends a snooze.
func (e *Engine) Snooze(length time.Duration) error {
	return e.Store.Settings.Update(func(settings *store.Settings) error {
		settings.Monitor.SnoozedUntil = time.Now().Add(length)
		return nil
	})
}

// PauseMonitor stops every automatic check, update and notification, or resumes them.
func (e *Engine) PauseMonitor(paused bool) error {
	return e.Store.Settings.Update(func(settings *store.Settings) error {
		settings.Monitor.Paused = paused
		return nil
	})
}
