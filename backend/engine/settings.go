package engine

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"aocitray/backend/desktop/autostart"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/secrets"
	"aocitray/backend/store"
)

// ChangeSettings stores the settings that patch names, in the shape of store.Settings, and
// carries them out. The others stay, so that two screens never undo each other.
func (e *Engine) ChangeSettings(ctx context.Context, patch json.RawMessage) (dsh.Report, error) {
	var named struct {
		StartAtLogin *bool           `json:"start_at_login"`
		DSH          json.RawMessage `json:"dsh"`
		Network      struct {
			Proxy *string `json:"proxy"`
		} `json:"network"`
	}
	if err := json.Unmarshal(patch, &named); err != nil {
		return dsh.Report{}, fault.Wrap(err, "request_invalid")
	}
	if named.StartAtLogin != nil {
		if err := autostart.Set(e.Store, self.Resident(), *named.StartAtLogin); err != nil {
			return dsh.Report{}, err
		}
	}
	var err error
	if typed := named.Network.Proxy; typed != nil {
		if *typed, err = secrets.KeepProxy(ctx, e.Store, *typed); err != nil {
			return dsh.Report{}, err
		}
	}
	err = e.Store.Settings.Update(func(settings *store.Settings) error {
		if err := json.Unmarshal(patch, settings); err != nil {
			return fault.Wrap(err, "request_invalid")
		}
		if named.Network.Proxy != nil {
			settings.Network.Proxy = *named.Network.Proxy
		}
		return validate(settings)
	})
	if err != nil || named.DSH == nil {
		return dsh.Report{}, err
	}
	return e.DSH.Sync(ctx)
}

func validate(s *store.Settings) (err error) {
	within := func(value, least, most int) error {
		if value < least || value > most {
			return fault.New("number_out_of_range", "value", value, "least", least, "most", most)
		}
		return nil
	}
	oneOf := func(name, value string, first, second string) error {
		if value != "" && value != first && value != second {
			return fault.New("value_invalid", "name", name, "value", value, "allowed", first+", "+second)
		}
		return nil
	}
	if i := slices.IndexFunc(s.DSH.Homes, func(home string) bool { return !filepath.IsAbs(home) }); i >= 0 {
		return fault.New("folder_missing", "path", s.DSH.Homes[i])
	}
	if s.Network.Mirror != "" {
		s.Network.Mirror, err = release.ParseMirror(s.Network.Mirror)
	}
	const mostFiles, minutesInADay, secondsInAnHour = 100_000, 1440, 3600
	return errors.Join(err,
		oneOf("language", s.Language, "en", "zh"), oneOf("theme", s.Theme, "light", "dark"),
		within(s.Monitor.AddedOrRemoved, 1, mostFiles), within(s.Monitor.Changed, 1, mostFiles),
		within(s.Monitor.QuietMinutes, 0, minutesInADay), within(s.DSH.ToolTimeoutSeconds, 10, secondsInAnHour))
}
