package rows

import (
	"encoding/json"
	"maps"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// A kept row is one that we wrote and then left to the person: it was edited by hand and its project
// has gone, or a withdrawal left it to work without us. No sync touches it, but it stays on the list
// of changes for as long as it is in its file.

// handOver turns the rows that we no longer look after into kept rows.
func (p *Pass) handOver(f *file) error {
	if f.failed || len(f.owned) == 0 {
		return nil
	}
	if isAway(f.Home) {
		p.waiting = true
		if p.withdrawing {
			p.report(fault.New("dsh_home_missing", "path", f.Home))
		}
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(f.owned)) {
		own := f.owned[id]
		_, notFound := p.Project(own.project)
		projectHasGone := own.project != "" && notFound != nil
		if !p.withdrawing && !projectHasGone {
			continue
		}
		data := toJSON(rowRecord{Home: f.Home, Wrote: own.base})
		if err := p.Store.Record(store.Change{Kind: store.ChangeKeptRow, Target: f.Path, ID: id, Project: own.project, Data: []byte(data)}); err != nil {
			return err
		}
		delete(f.owned, id)
	}
	return p.record(f, f.ledgerAfter(f.owned))
}

// forgetKeptRows drops the records of kept rows that have left their files, or are ours again.
func (p *Pass) forgetKeptRows() {
	for _, change := range p.keptRows() {
		f := p.file(p.LayerAt(change.Target))
		if f.owns(change.ID) || !p.MayStand(change) {
			p.fail(f, p.Store.Forget(change))
		}
	}
}

// takeBackKeptRows makes them ours again, for a withdrawal that is to leave nothing.
func (p *Pass) takeBackKeptRows() {
	for _, change := range p.keptRows() {
		f, record := p.file(p.LayerAt(change.Target)), recordIn(change)
		if f.owns(change.ID) || record.Wrote == nil || len(f.Inserted[change.ID]) == 0 {
			continue
		}
		f.Home = record.Home
		f.owned[change.ID] = ownedRow{change.Project, record.Wrote}
		p.fail(f, p.record(f, f.ledgerAfter(f.owned)))
	}
}

func (pic *Picture) keptRows() []store.Change {
	changes, _ := pic.Store.Changes.Read()
	return changes.OfKind(store.ChangeKeptRow)
}

func recordIn(change store.Change) rowRecord {
	record := rowRecord{project: change.Project}
	_ = json.Unmarshal(change.Data, &record) // An unreadable one owns no row.
	return record
}

// MayStand reports whether a recorded row is in its file, or the file cannot tell us.
func (pic *Picture) MayStand(change store.Change) bool {
	l := pic.LayerAt(change.Target)
	return len(l.Inserted[change.ID]) > 0 || l.Problem != nil || isAway(recordIn(change).Home)
}

// isAway reports whether a home is out of reach, as on a drive that is unplugged. The usual home lies
// in the person's own folder, so when nothing is there, it was deleted.
func isAway(home string) bool {
	deleted := !paths.Exists(home) && paths.Same(home, discover.UsualHome())
	return home != "" && !paths.IsDir(home) && !deleted
}
