package attach

import (
	"context"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Preferences changes the fields of a project that are not nil.
type Preferences struct {
	Entry    *store.Entry    `json:"entry,omitempty"`
	Profiles *[]string       `json:"profiles,omitempty"`
	Paused   *bool           `json:"paused,omitempty"`
	Muted    *bool           `json:"muted,omitempty"`
	Schedule *store.Schedule `json:"schedule,omitempty"`
}

// Configure stores a project's preferences and makes DSH's rows follow.
func (s *Service) Configure(ctx context.Context, p store.Project, prefs Preferences) (dsh.Report, error) {
	if prefs.Entry != nil && *prefs.Entry != store.EntryShared && *prefs.Entry != store.EntryDirect {
		return dsh.Report{}, fault.New(fault.ValueInvalid, "name", "entry", "value", *prefs.Entry, "allowed", "shared, direct")
	}
	if prefs.Schedule != nil && !validSchedule(*prefs.Schedule) {
		return dsh.Report{}, fault.New("schedule_invalid")
	}
	err := s.store.UpdateProject(p.Slug, func(p *store.Project) {
		assign(&p.Entry, prefs.Entry)
		assign(&p.Profiles, prefs.Profiles)
		assign(&p.Paused, prefs.Paused)
		assign(&p.Muted, prefs.Muted)
		assign(&p.Schedule, prefs.Schedule)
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

// Locate follows a project to the folder where it is now, keeping its history and its backups.
func (s *Service) Locate(ctx context.Context, p store.Project, path string) (state.Status, error) {
	repo, err := git.Open(ctx, path)
	if err != nil {
		return state.Status{}, err
	}
	projects, err := s.store.Projects.Read()
	if err != nil {
		return state.Status{}, err
	}
	if other, taken := projects.ByRoot(repo.Root); taken && other.Slug != p.Slug {
		return state.Status{}, fault.New("folder_taken", "path", repo.Root, "name", other.Name)
	}
	if !index.At(repo.Root).Has(aoci.RootFile) && !s.setups.Unfinished(p.Root) {
		return state.Status{}, fault.New("folder_without_index", "path", repo.Root)
	}
	if err := s.refuseTooWide(ctx, repo); err != nil {
		return state.Status{}, err
	}
	if err := s.checks.Hold(ctx, p.Root, func() error { return s.move(p, repo.Root) }); err != nil {
		return state.Status{}, err
	}
	if _, err := s.dsh.Sync(ctx); err != nil {
		return state.Status{}, err
	}
	p.Root = repo.Root
	return s.checks.Check(ctx, p, store.TriggerPerson)
}

func (s *Service) move(p store.Project, root string) error {
	if err := s.gate.Move(p.Root, root); err != nil {
		return err
	}
	if err := s.setups.Move(p.Root, root); err != nil {
		return err
	}
	return s.store.UpdateProject(p.Slug, func(p *store.Project) { p.Root = root })
}
