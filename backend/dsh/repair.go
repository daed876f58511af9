package dsh

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Repair carries out the remedy of one connection as it stands now, then syncs. It is only for a
// person's click: it may undo their own edits, after making a backup.
func (m *Manager) Repair(ctx context.Context, slug, home, profile string) (Report, error) {
	return m.locked(ctx, func(p *pass) error {
		project, err := p.project(slug)
		if err != nil {
			return err
		}
		key := stackKey{home, profile}
		if !slices.Contains(p.reach(*project), key) {
			return fault.New("dsh_profile_unknown", "profile", cmp.Or(profile, home))
		}
		switch c := newInspector(p.view, p.store).inspect(*project, key); c.Remedy {
		case RemedyOpenFile:
			return c.Problem
		case RemedyInstallAoci:
			return fault.New("dsh_needs_aoci")
		case RemedyAdopt:
			return m.adopt(ctx, p, slug)
		case RemedySwitch:
			if project.Entry == store.EntryDirect {
				err = p.setEntry(project, store.EntryShared)
			} else {
				err = p.setEntry(project, store.EntryDirect)
			}
		case RemedyMend:
			p.change(ctx, p.byPath[c.File], func(l *layer) plan {
				pl := newPlan(l)
				pl.mend = l.exists && l.file.NoList
				return pl
			})
		case RemedyReset:
			id := rowIDOf(*project)
			if project.Paused {
				id = directRowID(slug)
			}
			p.reset(ctx, p.stack(home, profile), id, c.State)
		}
		if err != nil {
			return err
		}
		return p.sync(ctx)
	})
}

// reset undoes as much of what was done to our row as its state calls for.
func (p *pass) reset(ctx context.Context, s *stack, id string, state ConnectionState) {
	r := s.ourRow(id)
	for _, l := range s.layers {
		if l.bundle {
			continue
		}
		p.change(ctx, l, func(l *layer) plan {
			pl := newPlan(l)
			for i, entry := range l.file.Entries {
				if r.overriddenBy(entry) && (state == Overridden || state == Disabled && truthy(lookup[any](entry, "disabled"))) {
					pl.edit.Remove = append(pl.edit.Remove, patch.Place{Entry: i, Item: patch.WholeEntry})
				}
			}
			if own, ours := l.owned[id]; ours && state != Overridden {
				for _, found := range l.rows[id] {
					value := own.base
					if state == Disabled {
						value = maps.Clone(found.Value)
						delete(value, "disabled")
					}
					if (ownedRow{base: value}).edited(found) {
						pl.edit.Replace[found.Place] = value
					}
				}
			}
			return pl
		})
	}
}

// Adopt replaces the hand-written rows that serve an attached project with ours. If they set
// variables for aoci, the project gets a direct row that keeps them.
func (m *Manager) Adopt(ctx context.Context, project store.Project) (Report, error) {
	return m.locked(ctx, func(p *pass) error { return m.adopt(ctx, p, project.Slug) })
}

// adopt rehearses first, so that a working row is not removed for one that cannot be written.
func (m *Manager) adopt(ctx context.Context, p *pass, slug string) error {
	rehearsed, err := m.newPass(p.projects)
	if err != nil {
		return err
	}
	rehearsed.rehearsal = map[*layer][]byte{}
	if err := rehearsed.takeOver(ctx, slug); err != nil {
		return err
	}
	project, _ := rehearsed.project(slug)
	id, wanted := rowIDOf(*project), false
	for l, rows := range rehearsed.wanted {
		if !slices.ContainsFunc(rows, func(want wantedRow) bool { return want.id == id && want.serves(slug) }) {
			continue
		}
		if wanted = true; len(rehearsed.problems) > 0 && (len(l.rows[id]) == 0 || l.owned[id].base == nil) {
			return rehearsed.problems[0]
		}
	}
	if !wanted { // The project is paused, or its profiles are gone.
		return cmp.Or(append(rehearsed.problems, fault.New("dsh_row_missing", "project", project.Name))...)
	}
	return p.takeOver(ctx, slug)
}

func (p *pass) takeOver(ctx context.Context, slug string) error {
	project, err := p.project(slug)
	if err != nil {
		return err
	}
	adoptable := func() (rows []*row) {
		for _, s := range p.stacksOf(p.chosenHomes()...) {
			rows = append(rows, s.foreignFor(project.Root)...)
		}
		return slices.DeleteFunc(rows, func(r *row) bool { return r.grouped || r.layer.bundle })
	}
	rows, env := adoptable(), patch.Map{}
	for _, r := range rows {
		maps.Copy(env, lookup[patch.Map](r.value, "config", "env"))
	}
	if len(env) > 0 {
		p.carried = map[string]patch.Map{directRowID(slug): env}
		if err := p.setEntry(project, store.EntryDirect); err != nil {
			return err
		}
	}
	for _, r := range rows {
		p.change(ctx, r.layer, func(l *layer) plan {
			pl := newPlan(l)
			for _, found := range adoptable() {
				if found.layer == l {
					pl.edit.Remove = append(pl.edit.Remove, found.place)
				}
			}
			return pl
		})
	}
	return p.sync(ctx)
}

func (p *pass) project(slug string) (*store.Project, error) {
	if i := slices.IndexFunc(p.projects, func(p store.Project) bool { return p.Slug == slug }); i >= 0 {
		return &p.projects[i], nil
	}
	return nil, fault.New("project_unknown", "project", slug)
}

func (p *pass) setEntry(project *store.Project, entry store.Entry) error {
	if project.Entry = entry; p.rehearsal != nil {
		return nil
	}
	return p.store.UpdateProject(project.Slug, func(p *store.Project) { p.Entry = entry })
}
