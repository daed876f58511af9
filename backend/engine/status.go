package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/author"
	"aocitray/backend/fault"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ProjectStatus is a project with its last verdict.
type ProjectStatus struct {
	store.Project
	state.Status
	// Job is set while DSH is building or updating the index for us.
	Job *author.Progress `json:"job,omitempty"`
	// AutoHold says why a project that updates by itself has been left out of date.
	AutoHold *fault.Error `json:"auto_hold,omitempty"`

	// The answers below are worked out here, so that the tray, the window and the commands agree.

	// Shown is the state to show: "busy" during a job, and else the last verdict.
	Shown state.State `json:"shown_state"`
	Look  state.Look  `json:"look"`
	// NeedsAttention is true when a person should look at the project.
	NeedsAttention bool `json:"needs_attention"`
	// Unsaved is true when there is an index that Git does not hold, and it is fit to be saved.
	Unsaved bool `json:"unsaved"`
}

// NewProjectStatus works out how a project is shown. running is nil unless it has a job.
func NewProjectStatus(p store.Project, status state.Status, running *author.Progress) ProjectStatus {
	view := ProjectStatus{Project: p, Status: status, Job: running, Shown: status.State}
	if running != nil {
		view.Shown = state.Busy
	}
	view.Look = view.Shown.Look()
	view.NeedsAttention = view.Shown.NeedsAttention() || len(status.DatabaseProblems) > 0
	view.Alarm = status.Alarm && view.Shown.NeedsAttention() && !p.Muted
	view.Unsaved = status.Uncommitted && status.Entries > 0 && view.Shown.Intact()
	if p.Paused {
		view.Look = state.LookIdle
		view.NeedsAttention = false
		view.Alarm = false
	}
	return view
}

// Overview is the last known state of everything. Reading it starts no process and reads no history.
type Overview struct {
	Aoci aoci.Program `json:"aoci"`
	// Projects come with those that need attention first.
	Projects []ProjectStatus `json:"projects"`
}

// Status reads the stored state.
func (e *Engine) Status() (Overview, error) {
	status := Overview{Aoci: e.Release.Recorded(), Projects: []ProjectStatus{}}
	projects, err := e.Store.Projects.Read()
	states, statesErr := e.Store.States.Read()
	jobs := e.Jobs.Running()
	attempts, _ := e.Store.AutoUpdates().Read()
	for _, p := range projects.Items {
		var running *author.Progress
		if progress, found := jobs[p.Slug]; found {
			running = &progress
		}
		view := NewProjectStatus(p, states.Of(p.Slug), running)
		if view.Shown == state.Drifted {
			view.AutoHold = attempts.Of(p).Hold
		}
		status.Projects = append(status.Projects, view)
	}
	slices.SortStableFunc(status.Projects, func(a, b ProjectStatus) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return status, cmp.Or(err, statesErr)
}

// urgency is lowest for what should be read first.
func (p ProjectStatus) urgency() int {
	const quiet, paused = 100, 200
	switch {
	case p.Paused:
		return paused
	case p.NeedsAttention:
		return p.Shown.Rank()
	}
	return quiet + p.Shown.Rank()
}

// NeedsAttention reports whether any project does.
func (o Overview) NeedsAttention() bool {
	return slices.ContainsFunc(o.Projects, func(p ProjectStatus) bool { return p.NeedsAttention })
}

// Check checks one project at a person's request, or for "" all that are not paused, one at a time.
// It returns the status of those.
func (e *Engine) Check(ctx context.Context, slugOrPath string) (Overview, error) {
	projects, err := e.Store.Projects.Read()
	chosen := slices.DeleteFunc(slices.Clone(projects.Items), func(p store.Project) bool { return p.Paused })
	if slugOrPath != "" {
		var p store.Project
		p, err = e.Store.Project(slugOrPath)
		chosen = []store.Project{p}
	}
	if err != nil {
		return Overview{}, err
	}
	for _, p := range chosen {
		if _, err := e.Checks.Check(ctx, p, store.TriggerPerson); err != nil {
			return Overview{}, err
		}
	}
	status, err := e.Status()
	if slugOrPath != "" {
		status.Projects = slices.DeleteFunc(status.Projects, func(p ProjectStatus) bool { return p.Slug != chosen[0].Slug })
	}
	return status, err
}
