package aoci

import (
	"context"
	"encoding/json"
	"slices"
)

// CheckReport is the answer of "aoci check".
type CheckReport struct {
	// Governance is nil for an index in the old single-file Legacy layout.
	Governance *Governance     `json:"governance"`
	Score      json.RawMessage `json:"score,omitempty"`
}

// Governance holds the facts behind aoci's verdict.
type Governance struct {
	// Result is "aligned", "authoring_required", "evidence_required" or "blocked".
	Result             string    `json:"result"`
	Findings           []Finding `json:"findings"`
	CompositeIdentity  string    `json:"composite_identity"`
	CodeSourceCount    int       `json:"code_source_count"`
	CodeEntryCount     int       `json:"code_entry_count"`
	DatabaseEntryCount int       `json:"database_entry_count"`
	CodeDrift          CodeDrift `json:"code_drift"`
	RecoveryPending    bool      `json:"recovery_pending"`
	Budget             Budget    `json:"budget"`
}

// Finding is one thing that aoci noticed. Some are harmless, and later releases add codes.
type Finding struct {
	Code   string `json:"code"`
	Target string `json:"target,omitempty"`
}

// CodeDrift lists paths. A new file is in both Missing and Unbaselined; one that is only
// Missing still waits for its first entry.
type CodeDrift struct {
	Missing         []string `json:"missing"`
	Unbaselined     []string `json:"unbaselined"`
	Stale           []string `json:"stale"`
	Orphan          []string `json:"orphan"`
	ObservedNew     []string `json:"observed_new"`
	ObservedChanged []string `json:"observed_changed"`
	ObservedRemoved []string `json:"observed_removed"`
	// Skipped files are empty, binary or too large, and CurationExcluded ones were ruled out by the
	// team. Neither kind gets an entry, yet both are in CodeSourceCount.
	Skipped          []string `json:"skipped"`
	CurationExcluded []string `json:"curation_excluded"`
}

// Budget is the size of the index against aoci's limit.
type Budget struct {
	WholeIndexTokens int `json:"whole_index_tokens"`
	MaxTokens        int `json:"max_tokens"`
	FieldLimits
	// Violations name the file whose entry is too long. That of the whole index has no path.
	Violations []struct {
		Path string `json:"path"`
	} `json:"violations"`
}

// Has reports whether a finding with that code is present.
func (g Governance) Has(code string) bool {
	return slices.ContainsFunc(g.Findings, func(f Finding) bool { return f.Code == code })
}

// Targets lists what the findings with these codes are about.
func (g *Governance) Targets(codes ...string) []string {
	var targets []string
	for _, finding := range g.Findings {
		if slices.Contains(codes, finding.Code) {
			targets = append(targets, finding.Target)
		}
	}
	return targets
}

// Check asks aoci for its verdict.
func (r Repo) Check(ctx context.Context) (CheckReport, error) {
	var report CheckReport
	err := r.Report(ctx, &report, "check")
	legacy := report.Governance == nil && report.Score != nil
	if err == nil && !legacy && (report.Governance == nil || report.Governance.Result == "") {
		err = notUnderstood("check", "the report holds no verdict")
	}
	return report, err
}
