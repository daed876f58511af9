// Package autostart starts AOCI Tray when the person logs in. No script file is involved,
// so a path is never read in the wrong code page.
package autostart

import (
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Set carries out the person's choice. Turning it on also lifts a "disabled" mark made in the
// system's own settings, so call it only when asked; at start-up, call Mend.
func Set(s *store.Store, program string, on bool) error {
	change := store.Change{Kind: store.ChangeAutostart, Target: location()}
	if !on {
		if err := remove(); err != nil {
			return fault.Wrap(err, "autostart_failed")
		}
		return s.Forget(change)
	}
	if err := s.Record(change); err != nil {
		return err
	}
	if err := write(program); err != nil {
		return fault.Wrap(err, "autostart_failed")
	}
	return nil
}

// Mend points our login entry at program after the folder has moved. One that is off stays off.
func Mend(s *store.Store, program string) error {
	changes, err := s.Changes.Read()
	if err != nil || len(changes.OfKind(store.ChangeAutostart)) == 0 || !Enabled() {
		return err
	}
	return Set(s, program, true)
}
