package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/author"
	"aocitray/backend/fault"
	"aocitray/backend/project/panel"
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

// OverviewOf is Status with one project alone in it.
func (e *Engine) OverviewOf(p store.Project) (Overview, error) {
	status, err := e.Status()
	status.Projects = slices.DeleteFunc(status.Projects, func(other ProjectStatus) bool { return other.Slug != p.Slug })
	return status, err
}

// Check checks one project at a person's request, and returns its status. For "" it checks all
// that are not paused, one at a time.
func (e *Engine) Check(ctx context.Context, slugOrPath string) (Overview, error) {
	if slugOrPath == "" {
		return e.checkAll(ctx)
	}
	p, err := e.Store.Project(slugOrPath)
	if err != nil {
		return Overview{}, err
	}
	if _, err := e.Checks.Check(ctx, p, store.TriggerPerson); err != nil {
		return Overview{}, err
	}
	return e.OverviewOf(p)
}

func (e *Engine) checkAll(ctx context.Context) (Overview, error) {
	projects, err := e.Store.Projects.Read()
	if err != nil {
		return Overview{}, err
	}
	for _, p := range projects.Items {
		if p.Paused {
			continue
		}
		if _, err := e.Checks.Check(ctx, p, store.TriggerPerson); err != nil {
			return Overview{}, err
		}
	}
	return e.Status()
}

// StatusFor is a project's last known status. If that cannot be read, its Problem says why.
// A worktree has none, and is always unchecked.
func (e *Engine) StatusFor(p store.Project) state.Status {
	if p.InWorktree() {
		return store.States{}.Of(p.Slug)
	}
	status, err := e.Store.Status(p.Slug)
	if err != nil {
		status.Problem = fault.From(err)
	}
	return status
}

// ProjectDetail is what a project's page shows beyond the snapshot.
type ProjectDetail struct {
	// Runs come oldest first.
	Runs         []store.Run `json:"runs"`
	CanUndoSetup bool        `json:"can_undo_setup"`
	// HasPanel is true when panel.open can be offered.
	HasPanel bool `json:"has_panel"`
	// Prompt is the text of "Copy the prompt for DSH".
	Prompt string `json:"prompt"`
}

// ProjectDetail gathers what a project's page shows beyond the snapshot.
func (e *Engine) ProjectDetail(ctx context.Context, p store.Project) (ProjectDetail, error) {
	if err := e.Checks.NoticeCommit(ctx, p); err != nil {
		return ProjectDetail{}, err
	}
	status, err := e.Store.Status(p.Slug)
	if err != nil {
		return ProjectDetail{}, err
	}
	runs, err := e.History.Runs(p)
	return ProjectDetail{
		Runs:         e.Spending.Priced(runs...),
		CanUndoSetup: e.Projects.CanUndoSetup(p),
		HasPanel:     panel.Offered(e.Release.Recorded()),
		Prompt:       author.Prompt(e.Store.Lang(), p, status),
	}, err
}
