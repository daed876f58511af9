package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/job"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ProjectStatus is a project with its last verdict.
type ProjectStatus struct {
	store.Project
	state.Status
	// Job is set while DSH is building or updating the index for us.
	Job *job.Progress `json:"job,omitempty"`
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
	jobs := job.Running(e.Store)
	for _, p := range projects.Items {
		view := ProjectStatus{Project: p, Status: states.Of(p.Slug)}
		view.Alarm = view.Alarm && !p.Paused && !p.Muted
		if progress, running := jobs[p.Slug]; running {
			view.Job = &progress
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
	case p.NeedsAttention():
		return p.State.Rank()
	}
	return quiet + p.State.Rank()
}

// NeedsAttention reports whether a person should look at the project.
func (p ProjectStatus) NeedsAttention() bool {
	return !p.Paused && (p.State.NeedsAttention() || len(p.DatabaseProblems) > 0)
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
		if _, err := e.Projects.Check(ctx, p, store.TriggerPerson); err != nil {
			return Overview{}, err
		}
	}
	status, err := e.Status()
	if slugOrPath != "" {
		status.Projects = slices.DeleteFunc(status.Projects, func(p ProjectStatus) bool { return p.Slug != chosen[0].Slug })
	}
	return status, err
}
