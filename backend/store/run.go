package store

import (
	"crypto/rand"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/state"
)

// RunKind says what a run was.
type RunKind string

// The kinds of run.
const (
	RunCheck RunKind = "check"
	// RunJob is a job of ours that built or updated an index.
	RunJob RunKind = "job"
	// RunUpdate is an index update that passed through the gateway.
	RunUpdate RunKind = "update"
)

// Trigger says why a run began.
type Trigger string

// The triggers.
const (
	TriggerPerson   Trigger = "person"
	TriggerSchedule Trigger = "schedule"
	TriggerEdits    Trigger = "edits"
	TriggerAgent    Trigger = "agent"
	// TriggerRetry follows a check that could not give a verdict.
	TriggerRetry Trigger = "retry"
	// TriggerAuto marks a job that ran by itself, on a standing consent.
	TriggerAuto Trigger = "auto"
)

// Run is one finished piece of work on a project: a line of runs.jsonl.
type Run struct {
	ID         string       `json:"id"`
	Project    string       `json:"project"`
	Kind       RunKind      `json:"kind"`
	Trigger    Trigger      `json:"trigger"`
	StartedAt  time.Time    `json:"started_at"`
	DurationMS int64        `json:"duration_ms"`
	State      state.State  `json:"state,omitempty"`
	Problem    *fault.Error `json:"problem,omitempty"`
	Added      int          `json:"added,omitempty"`
	Changed    int          `json:"changed,omitempty"`
	Removed    int          `json:"removed,omitempty"`
	Entries    int          `json:"entries,omitempty"`
	Files      int          `json:"files,omitempty"`
	// Written counts the entries that a job or an update wrote.
	Written     int    `json:"written,omitempty"`
	IndexHash   string `json:"index_hash,omitempty"`
	AociVersion string `json:"aoci_version,omitempty"`
	// Conversation is set only in the records of earlier releases.
	Conversation string `json:"conversation,omitempty"`

	// The rest describes a job. Drafted counts the entries that its model wrote, and Reused those
	// among Written that had been paid for before.
	Model   string `json:"model,omitempty"`
	Drafted int    `json:"drafted,omitempty"`
	Reused  int    `json:"reused,omitempty"`
	// Tokens is InputTokens and OutputTokens together. Input that the provider had cached is counted apart.
	Tokens       int64 `json:"tokens,omitempty"`
	InputTokens  int64 `json:"input_tokens,omitempty"`
	CachedTokens int64 `json:"cached_tokens,omitempty"`
	OutputTokens int64 `json:"output_tokens,omitempty"`
	// ReasoningEffort and Reckoned let later estimates learn from the job.
	ReasoningEffort string    `json:"reasoning_effort,omitempty"`
	Reckoned        Reckoning `json:"reckoned,omitzero"`
	// Money is never stored. It is filled in from today's prices when a job is shown.
	Money *Money `json:"money,omitempty"`
	// Rewrite marks a job for entries that a person chose. Undoes is the id of the job that this one took back.
	Rewrite bool   `json:"rewrite,omitempty"`
	Undoes  string `json:"undoes,omitempty"`
	// Refused lists what was left without an entry.
	Refused []Obstacle `json:"refused,omitempty"`
}

// Obstacle is a file or a table that can get no entry, and so keeps an index from being complete.
type Obstacle struct {
	Path  string       `json:"path"`
	Cause *fault.Error `json:"cause"`
	Cure  Cure         `json:"cure"`
}

// Cure is what a person can do about an Obstacle.
type Cure string

// The cures.
const (
	CureLeaveOut    Cure = "leave_out"
	CureUpgradeAoci Cure = "upgrade_aoci"
)

// NewRun begins the record of a run. Its id sorts by time and is safe as a file name.
func NewRun(slug string, kind RunKind, trigger Trigger) Run {
	now := time.Now()
	id := now.UTC().Format(runIDTime) + "-" + rand.Text()[:6]
	return Run{ID: id, Project: slug, Kind: kind, Trigger: trigger, StartedAt: now}
}

const runIDTime = "20060102T150405"

// RunTime reads from a run's id when it began.
func RunTime(id string) time.Time {
	stamp, _, _ := strings.Cut(id, "-")
	at, _ := time.Parse(runIDTime, stamp)
	return at
}
