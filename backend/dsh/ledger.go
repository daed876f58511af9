package dsh

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/store"
)

// ledger is what changes.json holds about one patch file.
type ledger struct {
	rows   map[string]rowRecord
	origin *originRecord
}

// rowRecord holds only values of ours, so nothing that a person adds to a row is copied into it.
// Next is set before a write and becomes Wrote after it: after a crash, the file tells which holds.
type rowRecord struct {
	project string
	Home    string    `json:"home"`
	Wrote   patch.Map `json:"wrote,omitempty"`
	Next    patch.Map `json:"next,omitempty"`
}

// originRecord is how the file was before its first row.
type originRecord struct {
	patch.Origin
	Created bool `json:"created,omitempty"`
	// Made is the topmost folder that we made for the file.
	Made string `json:"made,omitempty"`
}

// resolve decides, by the file as it is, which of the recorded writes happened.
func (g ledger) resolve(l *layer) map[string]ownedRow {
	owned := map[string]ownedRow{}
	for id, record := range g.rows {
		base, copies := record.Wrote, l.rows[id]
		if record.Next != nil && (l.file == nil && base == nil || len(copies) > 0 && record.landedIn(copies[0].Value)) {
			base = record.Next
		}
		if base != nil {
			owned[id] = ownedRow{record.project, base}
		}
	}
	return owned
}

func (r rowRecord) landedIn(row patch.Map) bool {
	return r.Wrote == nil || reflect.DeepEqual(merge(r.Wrote, row, r.Next), row)
}

// settled is the ledger of a file whose rows are as owned says.
func (l *layer) settled(owned map[string]ownedRow) ledger {
	g := ledger{rows: map[string]rowRecord{}}
	for id, row := range owned {
		g.rows[id] = rowRecord{project: row.project, Home: l.home, Wrote: row.base}
		g.origin = l.recorded.origin
	}
	return g
}

// journal is the ledger while a write that leads to owned is under way.
func (l *layer) journal(owned map[string]ownedRow, origin *originRecord) ledger {
	g := l.settled(l.owned)
	g.origin = origin
	for id, row := range owned {
		record := rowRecord{project: row.project, Home: l.home, Wrote: g.rows[id].Wrote}
		if len(l.rows[id]) == 0 {
			record.Wrote = nil
		}
		if !reflect.DeepEqual(record.Wrote, row.base) {
			record.Next = row.base
		}
		g.rows[id] = record
	}
	return g
}

func (g ledger) equal(other ledger) bool {
	return reflect.DeepEqual(g.origin, other.origin) &&
		maps.EqualFunc(g.rows, other.rows, func(a, b rowRecord) bool { return reflect.DeepEqual(a, b) })
}

// note adds one item of changes.json.
func (g *ledger) note(change store.Change) (home string) {
	if change.Kind == store.ChangePatchFile {
		g.origin = &originRecord{}
		_ = json.Unmarshal(change.Data, g.origin) // An unreadable one matches no file.
		return ""
	}
	record := rowRecord{project: change.Project}
	_ = json.Unmarshal(change.Data, &record) // An unreadable one owns no row.
	g.rows[change.ID] = record
	return record.Home
}

// record replaces all that changes.json holds about a patch file.
func (p *pass) record(l *layer, g ledger) error {
	if p.rehearsal != nil || g.equal(l.recorded) {
		l.recorded = g
		return nil
	}
	err := p.store.Changes.Update(func(changes *store.Changes) error {
		changes.Items = slices.DeleteFunc(changes.Items, func(c store.Change) bool {
			_, stays := g.rows[c.ID]
			return c.Target == l.path && (c.Kind == store.ChangeRow && !stays || c.Kind == store.ChangePatchFile && g.origin == nil)
		})
		if g.origin != nil {
			changes.Put(store.Change{Kind: store.ChangePatchFile, Target: l.path, Data: []byte(toJSON(g.origin))})
		}
		for _, id := range slices.Sorted(maps.Keys(g.rows)) {
			record := g.rows[id]
			changes.Put(store.Change{Kind: store.ChangeRow, Target: l.path, ID: id, Project: record.project, Data: []byte(toJSON(record))})
		}
		return nil
	})
	if err == nil {
		l.recorded = g
	}
	return err
}
