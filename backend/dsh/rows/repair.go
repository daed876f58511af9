package rows

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// The repairs here may undo a person's own edits, so they are only for that person's click.
// Each is followed by Sync.

// Project finds a project by its slug.
func (pic *Picture) Project(slug string) (*store.Project, error) {
	if i := slices.IndexFunc(pic.Projects, func(p store.Project) bool { return p.Slug == slug }); i >= 0 {
		return &pic.Projects[i], nil
	}
	return nil, fault.New("project_unknown", "project", slug)
}

// SetEntry moves a project to the shared row or to one of its own.
func (p *Pass) SetEntry(project *store.Project, entry store.EntryMode) error {
	project.Entry = entry
	return p.writer.setEntry(project.Slug, entry)
}

// Mend gives a list to a file that has none.
func (p *Pass) Mend(ctx context.Context, l *discover.Layer) {
	p.change(ctx, p.file(l), func(f *file) plan {
		pl := newPlan(f)
		pl.mend = f.Exists && f.File.NoList
		return pl
	})
}

// Reset gives every copy of our row the value that we wrote.
func (p *Pass) Reset(ctx context.Context, s *discover.Stack, r *discover.Plugin) {
	p.rewrite(ctx, s, r.ID, func(own ownedRow, _ patch.Map) patch.Map { return own.base })
}

// Enable takes out whatever switches our row off.
func (p *Pass) Enable(ctx context.Context, s *discover.Stack, r *discover.Plugin) {
	p.removeEntries(ctx, s, func(entry any) bool {
		return r.OverriddenBy(entry) && discover.Truthy(patch.Lookup[any](entry, "disabled"))
	})
	p.rewrite(ctx, s, r.ID, func(own ownedRow, found patch.Map) patch.Map {
		enabled := maps.Clone(found)
		delete(enabled, "disabled")
		if guard, ours := own.base["disabled"]; ours {
			enabled["disabled"] = guard
		}
		return enabled
	})
}

// RemoveOverrides takes out the entries that override our row.
func (p *Pass) RemoveOverrides(ctx context.Context, s *discover.Stack, r *discover.Plugin) {
	p.removeEntries(ctx, s, r.OverriddenBy)
}

func (p *Pass) rewrite(ctx context.Context, s *discover.Stack, id string, valueOf func(own ownedRow, found patch.Map) patch.Map) {
	p.changeStack(ctx, s, func(f *file) plan {
		pl := newPlan(f)
		if !f.owns(id) {
			return pl
		}
		for _, found := range f.Inserted[id] {
			if value := valueOf(f.owned[id], found.Value); !reflect.DeepEqual(value, found.Value) {
				pl.edit.Replace[found.Place] = value
			}
		}
		return pl
	})
}

func (p *Pass) removeEntries(ctx context.Context, s *discover.Stack, goes func(entry any) bool) {
	p.changeStack(ctx, s, func(f *file) plan {
		pl := newPlan(f)
		for i, entry := range f.File.Entries {
			if goes(entry) {
				pl.edit.Remove = append(pl.edit.Remove, patch.Place{Entry: i, Item: patch.WholeEntry})
			}
		}
		return pl
	})
}

func (p *Pass) changeStack(ctx context.Context, s *discover.Stack, decide func(*file) plan) {
	for _, l := range s.Layers {
		if !l.Bundle {
			p.change(ctx, p.file(l), decide)
		}
	}
}

// Adopt takes out the hand-written rows that serve a project, so that Sync writes ours. It
// rehearses first: a working row must not go for one that cannot be written.
func (p *Pass) Adopt(ctx context.Context, slug string) error {
	pic, err := Look(p.Programs)
	if err != nil {
		return err
	}
	trial := &Pass{Picture: pic, writer: rehearsal{}}
	project, err := trial.removeForeign(ctx, slug)
	if err != nil {
		return err
	}
	trial.report(trial.assign()...)
	if err := trial.syncRows(ctx); err != nil {
		return err
	}
	if err := trial.whyNotServed(*project); err != nil {
		return err
	}
	_, err = p.removeForeign(ctx, slug)
	return err
}

// whyNotServed is nil if the pass has left the project a row of ours wherever one is wanted.
func (p *Pass) whyNotServed(project store.Project) error {
	id := IDOf(project)
	wanted, written := false, true
	isForProject := func(want wantedRow) bool {
		return want.id == id && slices.ContainsFunc(want.projects, func(p store.Project) bool { return p.Slug == project.Slug })
	}
	for _, f := range p.files {
		if slices.ContainsFunc(f.wanted, isForProject) {
			wanted = true
			written = written && f.owns(id) && len(f.Inserted[id]) > 0
		}
	}
	switch {
	case len(p.problems) > 0 && (!wanted || !written):
		return p.problems[0]
	case !wanted:
		return fault.New("dsh_row_missing", "project", project.Name) // It is paused.
	}
	return nil
}

// removeForeign keeps the variables that the rows set for aoci: the project gets a direct row with them.
func (p *Pass) removeForeign(ctx context.Context, slug string) (*store.Project, error) {
	project, err := p.Project(slug)
	if err != nil {
		return nil, err
	}
	adoptable := func() []*discover.Plugin {
		found := p.Foreign(project.Root, p.Stacks(p.Chosen())...)
		return slices.DeleteFunc(found, func(r *discover.Plugin) bool { return !r.Removable() })
	}
	env := patch.Map{}
	for _, r := range adoptable() {
		maps.Copy(env, patch.Lookup[patch.Map](r.Value, "config", "env"))
	}
	if len(env) > 0 {
		p.carried = map[string]patch.Map{DirectID(slug): env}
		if err := p.SetEntry(project, store.EntryDirect); err != nil {
			return nil, err
		}
	}
	for _, r := range adoptable() {
		p.change(ctx, p.file(r.Layer), func(f *file) plan {
			pl := newPlan(f)
			for _, found := range adoptable() {
				if found.Layer == f.Layer {
					pl.edit.Remove = append(pl.edit.Remove, found.Place)
				}
			}
			return pl
		})
	}
	return project, nil
}
