package store

import (
	"aocitray/backend/i18n"
	"aocitray/backend/state"
)

// States holds each project's status by slug, so that showing it never reads history.
type States struct {
	Projects map[string]state.Status `json:"projects"`
}

// Of returns a project's status, which is "unchecked" before its first check.
func (s States) Of(slug string) state.Status {
	if status, ok := s.Projects[slug]; ok {
		return status
	}
	return state.Status{State: state.Unchecked, Summary: i18n.M("summary.unchecked"), Next: state.ActionCheck, Drift: state.Drift{}.Cut(0)}
}

// UpdateStatus changes one project's status.
func (s *Store) UpdateStatus(slug string, change func(*state.Status)) error {
	return s.States.Update(func(states *States) error {
		status := states.Of(slug)
		change(&status)
		states.Projects[slug] = status
		return nil
	})
}
