package attach

import (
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

// Configure stores a project's preferences and makes DSH's rows follow.
func (s *Service) Configure(ctx context.Context, p store.Project, prefs Preferences) (dsh.Report, error) {
	if prefs.Entry != nil && *prefs.Entry != store.EntryShared && *prefs.Entry != store.EntryDirect {
		return dsh.Report{}, fault.New(fault.ValueInvalid, "name", "entry", "value", *prefs.Entry, "allowed", "shared, direct")
	}
	if prefs.Schedule != nil && !validSchedule(*prefs.Schedule) {
		return dsh.Report{}, fault.New("schedule_invalid")
	}
	if prefs.Reading != nil && *prefs.Reading != store.ReadWhole && *prefs.Reading != store.ReadBrief {
		return dsh.Report{}, fault.New(fault.ValueInvalid, "name", "reading", "value", *prefs.Reading, "allowed", "whole, brief")
	}
	if prefs.Notes != nil && !slices.Contains([]store.NotesMode{store.NotesOff, store.NotesPrivate, store.NotesTeam}, *prefs.Notes) {
		return dsh.Report{}, fault.New(fault.ValueInvalid, "name", "notes", "value", *prefs.Notes, "allowed", "off, private, team")
	}
	if err := prefs.Check(); err != nil {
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
	return s.Hour >= 0 && s.Hour < 24 && s.Minute >= 0 && s.Minute < 60 &&
		!slices.ContainsFunc(s.Days, func(day time.Weekday) bool { return day < time.Sunday || day > time.Saturday })
}
