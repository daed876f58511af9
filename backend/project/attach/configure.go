package attach

import (
	"cmp"
	"context"
	"slices"
	"time"

	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Preferences changes the fields of a project that are not nil.
type Preferences struct {
	Entry    *store.EntryMode `json:"entry,omitempty"`
	Profiles *[]string        `json:"profiles,omitempty"`
	Paused   *bool            `json:"paused,omitempty"`
	Muted    *bool            `json:"muted,omitempty"`
	Schedule *store.Schedule  `json:"schedule,omitempty"`
	ConsentChange

	Reading      *store.Reading   `json:"reading,omitempty"`
	Notes        *store.NotesMode `json:"notes,omitempty"`
	NoteCommands *bool            `json:"note_commands,omitempty"`
}

func (prefs Preferences) validate() error {
	if prefs.Schedule != nil && !validSchedule(*prefs.Schedule) {
		return fault.New("schedule_invalid")
	}
	return cmp.Or(
		unsetOrOneOf("entry", prefs.Entry, store.EntryShared, store.EntryDirect),
		unsetOrOneOf("reading", prefs.Reading, store.ReadWhole, store.ReadBrief),
		unsetOrOneOf("notes", prefs.Notes, store.NotesOff, store.NotesPrivate, store.NotesTeam),
		prefs.Check(),
	)
}

func unsetOrOneOf[T ~string](name string, value *T, allowed ...T) error {
	if value == nil {
		return nil
	}
	return fault.OneOf(name, *value, allowed...)
}

// Configure stores a project's preferences and makes DSH's rows follow.
func (s *Service) Configure(ctx context.Context, p store.Project, prefs Preferences) (dsh.Report, error) {
	if err := prefs.validate(); err != nil {
		return dsh.Report{}, err
	}
	err := s.store.UpdateProject(p.Slug, func(p *store.Project) {
		assign(&p.Entry, prefs.Entry)
		assign(&p.Profiles, prefs.Profiles)
		assign(&p.Paused, prefs.Paused)
		assign(&p.Muted, prefs.Muted)
		assign(&p.Schedule, prefs.Schedule)
		prefs.applyTo(&p.StandingConsent)
		assign(&p.Reading, prefs.Reading)
		assign(&p.Notes, prefs.Notes)
		assign(&p.NoteCommands, prefs.NoteCommands)
	})
	if err != nil {
		return dsh.Report{}, err
	}
	report, err := s.dsh.Sync(ctx)
	resumed := p.Paused && prefs.Paused != nil && !*prefs.Paused
	if err == nil && resumed {
		// Nobody looked while it was paused, so its last verdict may no longer hold.
		p.Paused = false
		_, err = s.checks.Check(ctx, p, store.TriggerPerson)
	}
	return report, err
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func validSchedule(s store.Schedule) bool {
	isNoDay := func(day time.Weekday) bool { return day < time.Sunday || day > time.Saturday }
	isTime := 0 <= s.Hour && s.Hour < 24 && 0 <= s.Minute && s.Minute < 60
	return isTime && !slices.ContainsFunc(s.Days, isNoDay)
}
