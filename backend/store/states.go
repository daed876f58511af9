package store

import (
	"slices"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
)

// State is the verdict on a project.
type State string

// The states of a project.
const (
	Unreachable State = "unreachable"
	Broken      State = "broken"
	Busy        State = "busy"
	NeedsReview State = "needs_review"
	NeedsIndex  State = "needs_index"
	Drifted     State = "drifted"
	Unchecked   State = "unchecked"
	Aligned     State = "aligned"
)

var worstFirst = []State{Unreachable, Broken, Busy, NeedsReview, NeedsIndex, Drifted, Unchecked, Aligned}

// Rank is 0 for the worst state.
func (s State) Rank() int { return slices.Index(worstFirst, s) }

// Outranks reports whether s wins when both states hold.
func (s State) Outranks(other State) bool { return s.Rank() < other.Rank() }

// NeedsAttention reports whether the state calls for a person. An unbuilt index is no alarm.
func (s State) NeedsAttention() bool {
	return s == Unreachable || s == Broken || s == NeedsReview || s == Drifted
}

// Action is the one next step for a project. Its label is the catalogue key "action.<action>".
type Action string

// The next steps.
const (
	ActionNone           Action = ""
	ActionCheck          Action = "check"
	ActionBuildIndex     Action = "build_index"
	ActionUpdateIndex    Action = "update_index"
	ActionFinishSetup    Action = "finish_setup"
	ActionReviewTests    Action = "review_tests"
	ActionReviewScope    Action = "review_scope"
	ActionReviewDatabase Action = "review_database"
	ActionRemoveOrphans  Action = "remove_orphans"
	ActionRestoreIndex   Action = "restore_index"
	ActionCopyPrompt     Action = "copy_prompt"
	ActionLocateFolder   Action = "locate_folder"
	ActionTrustFolder    Action = "trust_folder"
	ActionGetGit         Action = "get_git"
	ActionRepairAoci     Action = "repair_aoci"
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
	// DatabaseReview names the tables whose changes wait for a person; long lists are cut.
	DatabaseReview []string `json:"database_review,omitempty"`
	// DatabaseProblems holds, by source, why a database could not be checked.
	DatabaseProblems map[string]*fault.Error `json:"database_problems,omitempty"`
	IndexHash        string                  `json:"index_hash,omitempty"`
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

// States holds each project's status by slug, so that showing it never reads history.
type States struct {
	Projects map[string]Status `json:"projects"`
}

// Of returns a project's status, which is "unchecked" before its first check.
func (s States) Of(slug string) Status {
	if status, ok := s.Projects[slug]; ok {
		return status
	}
	return Status{State: Unchecked, Summary: i18n.M("summary.unchecked"), Next: ActionCheck, Drift: Drift{}.Cut(0)}
}

// UpdateStatus changes one project's status.
func (s *Store) UpdateStatus(slug string, change func(*Status)) error {
	return s.States.Update(func(states *States) error {
		status := states.Of(slug)
		change(&status)
		states.Projects[slug] = status
		return nil
	})
}
