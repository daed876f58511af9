package rows

import (
	"maps"
	"reflect"
	"slices"

	"aocitray/backend/dsh/discover"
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
	// owned is what the file's field of that name will be afterwards.
	owned    map[string]ownedRow
	problems []*fault.Error
}

func newPlan(f *file) plan {
	return plan{edit: patch.Edit{Replace: map[patch.Place]patch.Map{}}, owned: maps.Clone(f.owned)}
}

func (pl plan) writes() bool { return pl.mend || !pl.edit.Empty() }

// ourRow finds the row that we own under an id. If the file has it several times, a copy that was
// edited is preferred. Another copy is spare if it is unedited, or is the same as the chosen one.
func (f *file) ourRow(id string) (row patch.Row, spare []patch.Place, present bool) {
	own, copies := f.owned[id], f.Inserted[id]
	if !f.owns(id) || len(copies) == 0 {
		return patch.Row{}, nil, false
	}
	row = copies[max(0, slices.IndexFunc(copies, own.edited))]
	for _, other := range copies {
		if other.Place != row.Place && (!own.edited(other) || reflect.DeepEqual(other.Value, row.Value)) {
			spare = append(spare, other.Place)
		}
	}
	return row, spare, true
}

// retire takes out our rows that are doubled or no longer wanted, and those whose name somebody
// else has taken since, because DSH does not start with a name used twice.
func (p *Pass) retire(f *file) plan {
	pl := newPlan(f)
	stacks := p.StacksWith(f.Layer)
	for _, id := range slices.Sorted(maps.Keys(f.owned)) {
		own, wanted := f.owned[id], f.wants(id)
		found, spare, present := f.ourRow(id)
		pl.edit.Remove = append(pl.edit.Remove, spare...)
		rival := discover.Rival(stacks, found.Value, func(r *discover.Plugin) bool { return !p.Ours(r) })
		// The shared row and the bridge's are of no use without us, however they were edited.
		needsUs := own.project == ""
		switch {
		case wanted && rival == nil: // It stays.
		case !present:
			if !f.outOfReach() {
				delete(pl.owned, id)
			}
		case !own.edited(found) || p.withdrawing && needsUs:
			pl.edit.Remove = append(pl.edit.Remove, found.Place)
			delete(pl.owned, id)
		case wanted:
			pl.problems = append(pl.problems, clash(id, rival))
		default:
			pl.problems = append(pl.problems, fault.New(fault.DSHRowKept, "id", id, "path", f.Path))
		}
	}
	return pl
}

// outOfReach reports whether our rows may still be in a file that seems to be missing. A home that
// we were making ourselves is not away: we were interrupted, or it went with our last row.
func (f *file) outOfReach() bool {
	origin := f.recorded.origin
	weMadeIt := origin != nil && origin.Made != "" && paths.Within(origin.Made, f.Home)
	return isAway(f.Home) && !weMadeIt
}

// place adds the wanted rows that are missing, and brings the others up to date.
func (p *Pass) place(f *file) plan {
	pl := newPlan(f)
	stacks := p.StacksWith(f.Layer)
	for _, want := range f.wanted {
		found, _, present := f.ourRow(want.id)
		if !present && p.servedByOthers(want.projects, stacks) {
			delete(pl.owned, want.id)
			continue
		}
		own := ownedRow{base: p.Render(want.id, want.projects[0], f.Layer)}
		if want.id != SharedID && want.id != BridgeID {
			own.project = want.projects[0].Slug
		}
		if own.project != "" && p.Aoci == "" {
			pl.problems = append(pl.problems, fault.New("dsh_needs_aoci"))
			continue
		}
		value := own.base
		if present {
			value = merge(f.owned[want.id].base, found.Value, value)
		} else if obstacle := p.obstacle(f, want.id, value, stacks); obstacle != nil {
			pl.problems = append(pl.problems, obstacle)
			delete(pl.owned, want.id)
			continue
		}
		if env := p.carried[want.id]; env != nil {
			value = merge(nil, value, patch.Map{"config": patch.Map{"env": env}})
		}
		pl.owned[want.id] = own
		if !present {
			pl.edit.Add = append(pl.edit.Add, value)
		} else if !reflect.DeepEqual(value, found.Value) {
			pl.edit.Replace[found.Place] = value
		}
	}
	return pl
}

func (p *Pass) servedByOthers(projects []store.Project, stacks []*discover.Stack) bool {
	unserved := func(project store.Project) bool { return p.WorkingForeign(project.Root, stacks...) == nil }
	return !slices.ContainsFunc(projects, unserved)
}

// obstacle says why a row cannot be added to a file without some profile getting its name twice.
func (p *Pass) obstacle(f *file, id string, value patch.Map, stacks []*discover.Stack) *fault.Error {
	if rival := discover.Rival(stacks, value, func(*discover.Plugin) bool { return true }); rival != nil {
		return clash(id, rival)
	}
	for _, s := range stacks {
		for i, l := range s.Layers {
			if l.File == nil && p.file(l).owns(id) {
				return l.Problem
			}
			if l == f.Layer && slices.Contains(s.Layers[:i], l) {
				return fault.New("dsh_patch_linked_twice", "path", l.Path)
			}
		}
	}
	return nil
}

func clash(id string, rival *discover.Plugin) *fault.Error {
	return fault.New("dsh_row_clash", "id", id, "path", rival.Layer.Path)
}
