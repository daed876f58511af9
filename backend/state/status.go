package state

import (
	"slices"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
)

// Drift lists paths relative to the project. The totals stay true when the lists are cut.
type Drift struct {
	Added        []string `json:"added"`
	Changed      []string `json:"changed"`
	Removed      []string `json:"removed"`
	AddedTotal   int      `json:"added_total"`
	ChangedTotal int      `json:"changed_total"`
	RemovedTotal int      `json:"removed_total"`
}

// IsTable reports whether a name in a Drift is a database table's, and no file's.
func IsTable(name string) bool { return strings.HasPrefix(name, "database://") }

// Total counts the drifted files.
func (d Drift) Total() int { return d.AddedTotal + d.ChangedTotal + d.RemovedTotal }

// Paths lists the added, changed and removed together.
func (d Drift) Paths() []string { return slices.Concat(d.Added, d.Changed, d.Removed) }

// Cut returns the drift with at most limit paths in each list, and no list nil.
func (d Drift) Cut(limit int) Drift {
	cut := func(list []string) []string { return append([]string{}, list[:min(limit, len(list))]...) }
	d.Added, d.Changed, d.Removed = cut(d.Added), cut(d.Changed), cut(d.Removed)
	return d
}

// Status is what the last finished check found.
type Status struct {
	State State `json:"state"`
	// Summary is one sentence on the state.
	Summary i18n.Message `json:"summary"`
	// Problem gives the cause of "unreachable" and "broken".
	Problem *fault.Error `json:"problem,omitempty"`
	Next    Action       `json:"next"`
	// Alarm is true when the state is worth the person's eye. The drift of ordinary work is not.
	Alarm bool  `json:"alarm"`
	Drift Drift `json:"drift"`
	// Entries of Files have been written.
	Entries int `json:"entries"`
	Files   int `json:"files"`
	// Built is true once the first build has been seen finished. What is missing after that is drift.
	Built bool `json:"built,omitempty"`
	// DatabaseReview names the tables whose changes wait for a person; long lists are cut.
	DatabaseReview []string `json:"database_review,omitempty"`
	// DatabaseProblems holds, by source, why a database could not be checked.
	DatabaseProblems map[string]*fault.Error `json:"database_problems,omitempty"`
	IndexHash        string                  `json:"index_hash,omitempty"`
	// Landmarks are commits by which the repository is known after a move.
	Landmarks []string `json:"landmarks,omitempty"`
	// Uncommitted is true while Git does not hold the index as it is now.
	Uncommitted     bool      `json:"uncommitted"`
	EditsSinceCheck int       `json:"edits_since_check"`
	RunID           string    `json:"run_id,omitempty"`
	StartedAt       time.Time `json:"started_at,omitzero"`
	CheckedAt       time.Time `json:"checked_at,omitzero"`
	// Since is when the state began.
	Since time.Time `json:"since,omitzero"`
	// BusySince is when a write that has not finished was first seen.
	BusySince time.Time `json:"busy_since,omitzero"`
	// ScheduledAt is when the last finished scheduled check began.
	ScheduledAt time.Time `json:"scheduled_at,omitzero"`
	// Nights holds the last verdict of each recent day, by local date.
	Nights map[string]State `json:"nights,omitempty"`
}
