package dsh

import (
	"maps"
	"reflect"
	"slices"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// plan is what to do to one file.
type plan struct {
	edit patch.Edit
	// mend gives a list to a file that has none, even without an edit.
	mend bool
	// owned is what the layer's field of that name will be afterwards.
	owned    map[string]ownedRow
	problems []*fault.Error
}

func newPlan(l *layer) plan {
	return plan{edit: patch.Edit{Replace: map[patch.Place]patch.Map{}}, owned: maps.Clone(l.owned)}
}

func (pl plan) writes() bool { return pl.mend || !pl.edit.Empty() }

// retire takes out our rows that are doubled or no longer wanted, and those whose name somebody
// else has taken since, because DSH does not start with a name used twice.
func (p *pass) retire(l *layer) plan {
	pl, stacks := newPlan(l), p.stacksWith(l)
	for _, id := range slices.Sorted(maps.Keys(l.owned)) {
		own := l.owned[id]
		found, spare, present := l.ourRow(id)
		pl.edit.Remove = append(pl.edit.Remove, spare...)
		wanted := p.wants(l, id)
		rival := rivalIn(stacks, found.Value, func(r *row) bool { return !r.ours })
		switch {
		case !present:
			// A home on a drive that is away still has its rows.
			if !wanted && (paths.IsDir(l.home) || l.recorded.origin != nil && l.recorded.origin.Made != "") {
				delete(pl.owned, id)
			}
		case wanted && rival == nil:
		case !own.edited(found) || p.leaving && own.project == "":
			pl.edit.Remove = append(pl.edit.Remove, found.Place)
			delete(pl.owned, id)
		case wanted:
			pl.problems = append(pl.problems, clash(id, rival.layer))
		default:
			pl.problems = append(pl.problems, fault.New("dsh_row_kept", "id", id, "path", l.path))
			if own.project != "" && !slices.ContainsFunc(p.projects, func(p store.Project) bool { return p.Slug == own.project }) {
				delete(pl.owned, id) // Its project has gone, so it is the person's now.
			}
		}
	}
	return pl
}

// place adds the wanted rows that are missing, and brings the others up to date.
func (p *pass) place(l *layer) plan {
	pl, stacks := newPlan(l), p.stacksWith(l)
	for _, want := range p.wanted[l] {
		value, own := p.render(want, l.path), ownedRow{}
		found, _, present := l.ourRow(want.id)
		if !present && servedByOthers(stacks, want.projects) {
			delete(pl.owned, want.id)
			continue
		}
		if want.id != SharedRowID && want.id != BridgeRowID {
			if own.project = want.projects[0].Slug; p.aoci == "" {
				pl.problems = append(pl.problems, fault.New("dsh_needs_aoci"))
				continue
			}
		}
		own.base = value
		if present {
			value = merge(l.owned[want.id].base, found.Value, value)
		} else if obstacle := obstacle(stacks, l, value); obstacle != nil {
			pl.problems = append(pl.problems, obstacle)
			delete(pl.owned, want.id)
			continue
		}
		if env := p.carried[want.id]; env != nil {
			value = merge(nil, value, patch.Map{"config": patch.Map{"env": env}})
		}
		if pl.owned[want.id] = own; !present {
			pl.edit.Add = append(pl.edit.Add, value)
		} else if !reflect.DeepEqual(value, found.Value) {
			pl.edit.Replace[found.Place] = value
		}
	}
	return pl
}

func servedByOthers(stacks []*stack, projects []store.Project) bool {
	for _, p := range projects {
		if !slices.ContainsFunc(stacks, func(s *stack) bool { return slices.ContainsFunc(s.foreignFor(p.Root), (*row).works) }) {
			return false
		}
	}
	return true
}

// obstacle says why a row cannot be added to l without some profile getting its name twice.
func obstacle(stacks []*stack, l *layer, value patch.Map) *fault.Error {
	id := lookup[string](value, "id")
	if rival := rivalIn(stacks, value, func(*row) bool { return true }); rival != nil {
		return clash(id, rival.layer)
	}
	for _, s := range stacks {
		for i, other := range s.layers {
			if _, holdsIt := other.owned[id]; holdsIt && other.file == nil {
				return other.problem
			}
			if other == l && slices.Contains(s.layers[:i], l) {
				return fault.New("dsh_patch_linked_twice", "path", l.path)
			}
		}
	}
	return nil
}

func rivalIn(stacks []*stack, value patch.Map, counts func(*row) bool) *row {
	for _, s := range stacks {
		if rival := s.rival(value, counts); rival != nil {
			return rival
		}
	}
	return nil
}

func clash(id string, other *layer) *fault.Error {
	return fault.New("dsh_row_clash", "id", id, "path", other.path)
}
