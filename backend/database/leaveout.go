package database

import (
	"context"
	"maps"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// LeaveOutTables takes tables out of the index's sight, for the whole team. aoci's filter goes by
// the table's name, so it covers that name in every schema of the source. It needs the connection,
// because aoci wants the smaller snapshot accepted. No other change is accepted along with it.
func (s *Service) LeaveOutTables(ctx context.Context, p store.Project, refs []string) error {
	namesBySource := map[string][]string{}
	for _, ref := range refs {
		id, _, name := aoci.TableRef(ref).Parts()
		if name == "" {
			return fault.New("leave_out_unknown", "path", ref)
		}
		namesBySource[id] = append(namesBySource[id], name)
	}
	unlock, err := s.lock(ctx, p.Slug)
	if err != nil {
		return err
	}
	defer unlock()
	for _, id := range slices.Sorted(maps.Keys(namesBySource)) {
		if err := s.leaveOut(ctx, p, id, namesBySource[id]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) leaveOut(ctx context.Context, p store.Project, id string, names []string) error {
	l, err := s.link(p, id)
	if err != nil {
		return err
	}
	v, before, err := s.check(ctx, p, l)
	if err != nil {
		return err
	}
	if !before.Accepted {
		return fault.New("db_snapshot_changed", "source", id)
	}
	for _, name := range names {
		if slices.Contains(v.source.ExcludeTables, filterFor(name)) {
			continue
		}
		if !slices.ContainsFunc(before.Tables, func(table Table) bool { return bareName(table) == name }) {
			return fault.New("leave_out_unknown", "path", name)
		}
		v.source.ExcludeTables = withFilter(v.source.ExcludeTables, name)
		v.undeclared = true
	}
	if !v.undeclared {
		return nil
	}

	after, err := v.look(ctx)
	if err != nil {
		return err
	}
	for _, table := range after.Tables {
		asked := table.Change == Dropped && slices.Contains(names, bareName(table))
		if table.Change != Unchanged && !asked {
			return fault.New("db_snapshot_changed", "source", id)
		}
	}
	_, err = s.takeSnapshot(ctx, l, v, after)
	return err
}

func bareName(table Table) string {
	_, _, name := aoci.TableRef(table.Ref).Parts()
	return name
}
