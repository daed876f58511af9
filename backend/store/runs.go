package store

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/crashpoint"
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

func (s *Store) runsPath() string { return s.Path(RunsFile) }

// AppendRun adds a finished run to the history.
func (s *Store) AppendRun(run Run) error {
	line, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return s.locked(func() error {
		if err := crashpoint.Reach("append " + s.runsPath()); err != nil {
			return err
		}
		file, err := os.OpenFile(s.runsPath(), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		if endsInMidLine(file) {
			line = append([]byte{'\n'}, line...)
		}
		_, err = file.Write(append(line, '\n'))
		return errors.Join(err, file.Close())
	})
}

// endsInMidLine finds what a crash left, so that it spoils no later line.
func endsInMidLine(file *os.File) bool {
	last := []byte{'\n'}
	if _, err := file.Seek(-1, io.SeekEnd); err == nil {
		_, _ = file.Read(last)
	}
	return last[0] != '\n'
}

// Runs returns a project's history, oldest first. Lines that a crash cut short are passed over.
func (s *Store) Runs(slug string) ([]Run, error) {
	runs := []Run{}
	mark := []byte(`"project":"` + slug + `"`)
	err := s.eachRunLine(func(line []byte) {
		var run Run
		if bytes.Contains(line, mark) && json.Unmarshal(line, &run) == nil && run.Project == slug {
			runs = append(runs, run)
		}
	})
	return runs, err
}

// EachRun shows visit the runs of all projects, one at a time.
func (s *Store) EachRun(visit func(Run)) error {
	return s.eachRunLine(func(line []byte) {
		var run Run
		if json.Unmarshal(line, &run) == nil {
			visit(run)
		}
	})
}

// KeepRuns drops from the history the runs that keep refuses. The history can be many
// megabytes, so it passes through a line at a time.
func (s *Store) KeepRuns(keep func(Run) bool) error {
	errNothingDropped := errors.New("nothing to drop")
	copyKept := func(draft io.Writer) error {
		kept := bufio.NewWriter(draft)
		dropped := false
		err := s.eachRunLine(func(line []byte) {
			var run Run
			if json.Unmarshal(line, &run) == nil && !keep(run) {
				dropped = true
				return
			}
			_, _ = kept.Write(line) // Flush reports a failure.
		})
		if err != nil {
			return err
		}
		if !dropped {
			return errNothingDropped
		}
		return kept.Flush()
	}
	err := s.locked(func() error { return atomicfile.Stream(s.runsPath(), 0o600, copyKept) })
	if errors.Is(err, errNothingDropped) {
		return nil
	}
	return err
}

func (s *Store) eachRunLine(visit func(line []byte)) error {
	file, err := os.Open(s.runsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		visit(line)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
