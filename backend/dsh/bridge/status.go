package bridge

import (
	"encoding/json"
	"time"

	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// Report says what the plugin did in the DSH that loaded it last.
type Report struct {
	// DSHVersion is empty before the first load, and when DSH did not tell.
	DSHVersion string    `json:"dsh_version"`
	LoadedAt   time.Time `json:"loaded_at,omitzero"`
	Parts      []Part    `json:"parts"`
}

// Part is one of the things that the plugin does.
type Part struct {
	// ID is "section", "filter", "summaries", "reload", "commands", "brief" or "changes".
	ID    string       `json:"id"`
	Label i18n.Message `json:"label"`
	On    bool         `json:"on"`
	Why   i18n.Message `json:"why"`
	// Switchable is true when the setting for untested DSH versions decides this part.
	Switchable bool   `json:"switchable"`
	Detail     string `json:"detail,omitempty"`
}

// Status reads the plugin's own account of itself. That counts only while a row still loads it.
func Status(s *store.Store, hasRow bool) Report {
	var saved struct {
		DSHVersion string    `json:"dsh_version"`
		LoadedAt   time.Time `json:"loaded_at"`
		Parts      map[string]struct{ Why, Detail string }
	}
	// With no readable file, every part is "not loaded".
	data, _ := atomicfile.Read(s.Path(store.BridgeReportFile))
	_ = json.Unmarshal(data, &saved)
	settings, _ := s.Settings.Read()

	report := Report{DSHVersion: saved.DSHVersion, LoadedAt: saved.LoadedAt}
	for _, id := range []string{"section", "filter", "summaries", "reload", "commands", "brief", "changes"} {
		why, detail := saved.Parts[id].Why, saved.Parts[id].Detail
		switch {
		case !settings.DSH.Bridge:
			why = "switched_off"
		case !hasRow:
			why, detail = "no_row", ""
		case !i18n.Has("bridge.why." + why):
			why = "not_loaded"
		}
		report.Parts = append(report.Parts, Part{
			ID: id, Label: i18n.M("bridge." + id), Why: i18n.M("bridge.why." + why), Detail: detail,
			On: why == "available" || why == "switched_on", Switchable: why == "untested" || why == "switched_on",
		})
	}
	return report
}
