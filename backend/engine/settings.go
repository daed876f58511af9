package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"aocitray/backend/desktop/autostart"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// changingSettings keeps the steps of two changes apart. Only the resident makes them.
var changingSettings sync.Mutex

// ChangeSettings stores the settings that patch names, in the shape of store.Settings, and
// carries them out. The others stay, so that two screens never undo each other.
// A patch that is refused changes nothing, in the settings or on the computer.
//
// A new setting is a field of store.Settings, with its rule in validateSettings. If it takes
// effect outside the data folder, it is carried out here.
func (e *Engine) ChangeSettings(ctx context.Context, patch json.RawMessage) (dsh.Report, error) {
	changingSettings.Lock()
	defer changingSettings.Unlock()
	current, err := e.Store.Settings.Read()
	if err != nil {
		return dsh.Report{}, err
	}
	wanted := current
	if err := applyPatch(patch, &wanted); err != nil {
		return dsh.Report{}, err
	}
	if err := e.validateSettings(current, &wanted); err != nil {
		return dsh.Report{}, err
	}

	// These two are carried out even when they are unchanged, since the computer may have changed.
	var named struct {
		StartAtLogin *bool           `json:"start_at_login"`
		DSH          json.RawMessage `json:"dsh"`
	}
	if err := json.Unmarshal(patch, &named); err != nil {
		return dsh.Report{}, fault.Wrap(err, "request_invalid")
	}
	var done undoList
	err = e.keepPasswords(ctx, current.Network, &wanted.Network, &done)
	if err == nil && named.StartAtLogin != nil {
		err = e.startAtLogin(wanted.StartAtLogin, &done)
	}
	if err == nil {
		err = e.saveSettings(patch, wanted)
	}
	if err != nil {
		return dsh.Report{}, errors.Join(err, done.undo())
	}

	logFailure("deleting a password that is out of use", e.forgetUnusedPasswords(ctx, current.Network, wanted.Network))
	if named.DSH == nil {
		return dsh.Report{}, nil
	}
	return e.DSH.Sync(ctx)
}

func applyPatch(patch json.RawMessage, settings *store.Settings) error {
	settings.DSH.Homes = slices.Clone(settings.DSH.Homes) // Decoding would write into the shared list.
	decoder := json.NewDecoder(bytes.NewReader(patch))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(settings); err != nil {
		return fault.Wrap(err, "request_invalid")
	}
	return nil
}

// saveSettings applies the patch once more, because the tray's menu may have saved meanwhile.
// What was typed is stored as it was tidied.
func (e *Engine) saveSettings(patch json.RawMessage, tidied store.Settings) error {
	return e.Store.Settings.Update(func(settings *store.Settings) {
		_ = applyPatch(patch, settings) // It has been applied once without an error.
		settings.Network.Proxy = tidied.Network.Proxy
		settings.Network.Mirror = tidied.Network.Mirror
		settings.DSH.Homes = tidied.DSH.Homes
	})
}

func (e *Engine) startAtLogin(on bool, done *undoList) error {
	wasOn := autostart.Enabled()
	done.add(func() error { return autostart.Set(e.Store, self.Resident(), wasOn) })
	return autostart.Set(e.Store, self.Resident(), on)
}

// undoList takes back the steps of a change that failed half-way.
type undoList []func() error

func (u *undoList) add(undo func() error) { *u = append(*u, undo) }

func (u *undoList) undo() error {
	var failures error
	for _, undo := range slices.Backward(*u) {
		failures = errors.Join(failures, undo())
	}
	return failures
}

// FirstRun reports whether the guide is still to be shown. Only then does a start open the window.
// Settings that cannot be read are no sign of a new person.
func (e *Engine) FirstRun() bool {
	settings, err := e.Store.Settings.Read()
	return err == nil && !settings.Guide.Done
}

// Snooze holds back notifications for a while. Checks go on. A length of 0 ends a snooze.
func (e *Engine) Snooze(length time.Duration) error {
	return e.Store.Settings.Update(func(settings *store.Settings) { settings.Monitor.SnoozedUntil = time.Now().Add(length) })
}

// PauseMonitor stops every automatic check, update and notification, or resumes them.
func (e *Engine) PauseMonitor(paused bool) error {
	return e.Store.Settings.Update(func(settings *store.Settings) { settings.Monitor.Paused = paused })
}
