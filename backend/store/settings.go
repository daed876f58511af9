package store

import (
	"time"

	"aocitray/backend/i18n"
)

// Settings are the person's choices for the whole app.
type Settings struct {
	// Language is "en", "zh", or "" to follow the system.
	Language string `json:"language"`
	// Theme is "light", "dark", or "" to follow the system.
	Theme        string          `json:"theme"`
	Guide        Guide           `json:"guide"`
	StartAtLogin bool            `json:"start_at_login"`
	Monitor      MonitorSettings `json:"monitor"`
	Network      NetworkSettings `json:"network"`
	DSH          DSHSettings     `json:"dsh"`
	Jobs         JobSettings     `json:"jobs"`
}

// Guide remembers how far the person got in the guide of the first start.
type Guide struct {
	Step string `json:"step"`
	Done bool   `json:"done"`
}

// MonitorSettings say when drift is worth a notification by day.
type MonitorSettings struct {
	// Paused stops every automatic check and notification.
	Paused       bool      `json:"paused"`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
	// Drift is worth it when either count is reached and nothing was edited for QuietMinutes.
	AddedOrRemoved int `json:"added_or_removed"`
	Changed        int `json:"changed"`
	QuietMinutes   int `json:"quiet_minutes"`
}

// NetworkSettings say whether and how releases are reached.
type NetworkSettings struct {
	// CheckReleases allows one look a day for newer releases.
	CheckReleases bool   `json:"check_releases"`
	Proxy         string `json:"proxy"`
	// Mirror serves archives in place of the trusted origin, and never hashes.
	Mirror string `json:"mirror"`
}

// DSHSettings say where and how DSH is connected.
type DSHSettings struct {
	// Homes are the DSH homes to write to. Empty means the default one.
	Homes              []string `json:"homes"`
	ToolTimeoutSeconds int      `json:"tool_timeout_seconds"`
	// Bridge loads our plugin into DSH.
	Bridge bool `json:"bridge"`
	// BridgeUntested lets the bridge alter messages on DSH versions that we have not tested.
	BridgeUntested bool `json:"bridge_untested"`
	// TellChangesOver is how many files others may change before the bridge tells a conversation.
	TellChangesOver int `json:"tell_changes_over"`
}

// JobSettings say how index jobs use the model.
type JobSettings struct {
	// RequestsAtOnce is the most requests in flight. Some providers allow only a few.
	RequestsAtOnce int `json:"requests_at_once"`
	// Model is the model for jobs. While it names none, they use DSH's own choice.
	Model ModelChoice `json:"model"`
	// Currency is a Currency, or "" to follow the language.
	Currency string `json:"currency"`
}

// DefaultSettings are in force until the person changes them.
func DefaultSettings() Settings {
	return Settings{
		Monitor: MonitorSettings{AddedOrRemoved: 10, Changed: 10, QuietMinutes: 30},
		DSH:     DSHSettings{ToolTimeoutSeconds: 120, Bridge: true, TellChangesOver: 5},
		Jobs:    JobSettings{RequestsAtOnce: 16},
	}
}

// Lang is the language to speak now.
func (s *Store) Lang() i18n.Lang {
	settings, _ := s.Settings.Read()
	return i18n.Choose(settings.Language)
}
