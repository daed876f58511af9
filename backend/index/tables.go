package index

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"aocitray/backend/aoci"
)

const evidenceDir = ".aoci/database/evidence"

// SavedTables returns the hash of each table's definition, by "database://" name, as aoci last
// read them from a source.
func (f Files) SavedTables(source string) map[string]string {
	var snapshot struct {
		Tables []tableHash `json:"tables"`
	}
	_ = f.decode(path.Join(evidenceDir, path.Base(source), "snapshot.json"), &snapshot)
	return byTable(snapshot.Tables)
}

// DescribedTables returns the hash of the definition that each table's entry was written from.
func (f Files) DescribedTables() map[string]string {
	var baseline tableBindings
	_ = f.decode(aoci.BaselineFile, &baseline)
	return byTable(baseline.Tables.Entries)
}

// tableBindings is the baseline's part on tables.
type tableBindings struct {
	Tables struct {
		Entries []tableHash `json:"entries"`
	} `json:"database_cognition"`
}

type tableHash struct {
	Table string `json:"object_ref"`
	Hash  string `json:"table_evidence_sha256"`
}

func byTable(list []tableHash) map[string]string {
	hashes := map[string]string{}
	for _, item := range list {
		hashes[item.Table] = item.Hash
	}
	return hashes
}

// TableDefinition returns a saved definition with a line for each column, key and index, so that
// two of them can be compared line by line.
func (f Files) TableDefinition(source, hash string) ([]byte, error) {
	var parts map[string]json.RawMessage
	name := path.Join(evidenceDir, path.Base(source), "tables", path.Base(hash)+".json")
	if err := f.decode(name, &parts); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		var items []json.RawMessage
		if json.Unmarshal(parts[key], &items) != nil {
			items = []json.RawMessage{parts[key]}
		}
		for _, item := range items {
			fmt.Fprintf(&text, "%s: ", key)
			if err := json.Compact(&text, item); err != nil {
				return nil, err
			}
			text.WriteByte('\n')
		}
	}
	return text.Bytes(), nil
}
