package store

import (
	"aocitray/backend/i18n"
	"aocitray/backend/state"
)

// States holds each project's status by slug, so that showing it never reads history.
type States struct {
	Projects map[string]state.Status `json:"projects"`
}

// Of returns a project's status. It is "unchecked" before the first check, and when a newer
// release has left a state that this one does not know.
func (s States) Of(slug string) state.Status {
	status := s.Projects[slug]
	if status.State == "" || status.State == state.Unchecked {
		status.State = state.Unchecked
		status.Summary = i18n.M("summary.unchecked")
		status.Problem = nil
		status.Next = state.ActionCheck
		status.Drift = state.Drift{}.Cut(0)
	}
	return status
}

// Status returns one project's status. With an error it is "unchecked".
func (s *Store) Status(slug string) (state.Status, error) {
	states, err := s.States.Read()
	return states.Of(slug), err
}

// UpdateStatus changes one project's status.
func (s *Store) UpdateStatus(slug string, change func(*state.Status)) error {
	return s.States.Update(func(states *States) {
		status := states.Of(slug)
		change(&status)
		states.Projects[slug] = status
	})
}
