package rows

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

// note adds one item of changes.json to the file's ledger.
func (f *file) note(change store.Change) {
	if change.Kind == store.ChangePatchFile {
		f.recorded.origin = &originRecord{}
		_ = json.Unmarshal(change.Data, f.recorded.origin) // An unreadable one matches no file.
		return
	}
	record := recordIn(change)
	f.recorded.rows[change.ID] = record
	if record.Home != "" {
		f.Home = record.Home
	}
}

// resolve decides which rows we own, by the ledger and the file as it is.
func (f *file) resolve() {
	f.owned = map[string]ownedRow{}
	for id, record := range f.recorded.rows {
		base := record.Wrote
		if record.Next != nil && f.landed(id, record) {
			base = record.Next
		}
		if base != nil {
			f.owned[id] = ownedRow{record.project, base}
		}
	}
}

// landed reports whether a write that was noted has happened.
func (f *file) landed(id string, record rowRecord) bool {
	isNew := record.Wrote == nil
	if f.File == nil {
		return isNew // It may be in there, so it must not be added elsewhere.
	}
	if len(f.Inserted[id]) == 0 {
		return false
	}
	found := f.Inserted[id][0].Value
	return isNew || reflect.DeepEqual(merge(record.Wrote, found, record.Next), found)
}

// ledgerAfter is the ledger of the file once our rows are as owned says.
func (f *file) ledgerAfter(owned map[string]ownedRow) ledger {
	next := ledger{rows: map[string]rowRecord{}}
	for id, row := range owned {
		next.rows[id] = rowRecord{project: row.project, Home: f.Home, Wrote: row.base}
	}
	if len(owned) > 0 {
		next.origin = f.recorded.origin
	}
	return next
}

// ledgerDuring is the ledger while a write that leads to owned is under way.
func (f *file) ledgerDuring(owned map[string]ownedRow, origin *originRecord) ledger {
	next := f.ledgerAfter(f.owned)
	next.origin = origin
	for id, row := range owned {
		record := rowRecord{project: row.project, Home: f.Home}
		if len(f.Inserted[id]) > 0 {
			record.Wrote = next.rows[id].Wrote
		}
		if !reflect.DeepEqual(record.Wrote, row.base) {
			record.Next = row.base
		}
		next.rows[id] = record
	}
	return next
}

func (l ledger) equal(other ledger) bool {
	return reflect.DeepEqual(l.origin, other.origin) &&
		maps.EqualFunc(l.rows, other.rows, func(a, b rowRecord) bool { return reflect.DeepEqual(a, b) })
}

// putIn replaces all that the list of changes holds about a patch file.
func (l ledger) putIn(changes *store.Changes, path string) {
	changes.Items = slices.DeleteFunc(changes.Items, func(c store.Change) bool {
		_, rowStays := l.rows[c.ID]
		outdated := c.Kind == store.ChangeRow && !rowStays || c.Kind == store.ChangePatchFile && l.origin == nil
		return c.Target == path && outdated
	})
	if l.origin != nil {
		changes.Put(store.Change{Kind: store.ChangePatchFile, Target: path, Data: []byte(toJSON(l.origin))})
	}
	for _, id := range slices.Sorted(maps.Keys(l.rows)) {
		record := l.rows[id]
		changes.Put(store.Change{Kind: store.ChangeRow, Target: path, ID: id, Project: record.project, Data: []byte(toJSON(record))})
	}
}
