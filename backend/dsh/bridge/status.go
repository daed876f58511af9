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

// Status reads the plugin's own account of itself.
func Status(s *store.Store) Report {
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
		why := saved.Parts[id].Why
		switch {
		case !settings.DSH.Bridge:
			why = "switched_off"
		case !i18n.Has("bridge.why." + why):
			why = "not_loaded"
		}
		report.Parts = append(report.Parts, Part{
			ID: id, Label: i18n.M("bridge." + id), Why: i18n.M("bridge.why." + why), Detail: saved.Parts[id].Detail,
			On: why == "available" || why == "switched_on", Switchable: why == "untested" || why == "switched_on",
		})
	}
	return report
}

// WithoutRow is the report once DSH's files no longer load the plugin, whatever it did before.
func (r Report) WithoutRow() Report {
	parts := make([]Part, len(r.Parts))
	for i, part := range r.Parts {
		parts[i] = Part{ID: part.ID, Label: part.Label, Why: i18n.M("bridge.why.no_row")}
	}
	r.Parts = parts
	return r
}
