package database

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// maxNamed tables are named in a Source or a message; Tables has them all.
const maxNamed = 50

// Difference says how a table or a column differs from the accepted schema.
type Difference string

// The differences. A table that the account may no longer see also counts as removed.
const (
	Unchanged Difference = "unchanged"
	Added     Difference = "new"
	Altered   Difference = "changed"
	Dropped   Difference = "removed"
)

// Table is one table of a snapshot.
type Table struct {
	// Ref is what Impact takes.
	Ref    string     `json:"ref"`
	Name   string     `json:"name"`
	Change Difference `json:"change"`
	// Parts are what changed: columns, primary_key, unique_constraints, foreign_keys, checks, indexes, partition.
	Parts []string `json:"parts,omitempty"`
	// Columns are those that differ: all of them, for a new table.
	Columns []ColumnChange `json:"columns,omitempty"`
}

// ColumnChange gives a column's definition before and after. One is empty if it came or went.
type ColumnChange struct {
	Name string `json:"name"`
	Was  string `json:"was,omitempty"`
	Now  string `json:"now,omitempty"`
}

// review is a snapshot as a person sees it, changed tables first.
type review struct {
	Source   string  `json:"source"`
	Snapshot string  `json:"snapshot"`
	Accepted bool    `json:"accepted"`
	Tables   []Table `json:"tables"`
	// LeftOut names the tables that aoci cannot take.
	LeftOut []string `json:"left_out,omitempty"`
}

func firstNamed(names []string) []string { return names[:min(len(names), maxNamed)] }

func (v visit) review(comparison aoci.Comparison, scratch string) review {
	r := review{Source: v.ID, Snapshot: comparison.Snapshot, Accepted: comparison.Accepted && !comparison.IdentityChanged && !v.undeclared}
	var unchanged []Table
	for _, drift := range comparison.Tables {
		table := Table{Ref: string(drift.Ref), Name: drift.Ref.Name(), Change: Difference(drift.Status), Parts: drift.Components}
		if table.Change == Unchanged {
			unchanged = append(unchanged, table)
			continue
		}
		// A fresh clone lacks the earlier evidence, and then only the parts can be named.
		was, err := aoci.Columns(v.project.Root, v.ID, drift.Was)
		if err == nil || table.Change == Added {
			now, _ := aoci.Columns(scratch, v.ID, drift.Now)
			table.Columns = compareColumns(was, now)
		}
		r.Accepted = false
		r.Tables = append(r.Tables, table)
	}
	r.Tables = append(r.Tables, unchanged...)
	return r
}

func compareColumns(was, now []aoci.Column) (changes []ColumnChange) {
	before := map[string]string{}
	for _, column := range was {
		before[column.Name] = definition(column)
	}
	for _, column := range now {
		if before[column.Name] != definition(column) {
			changes = append(changes, ColumnChange{column.Name, before[column.Name], definition(column)})
		}
		delete(before, column.Name)
	}
	for _, column := range was {
		if gone, found := before[column.Name]; found {
			changes = append(changes, ColumnChange{Name: column.Name, Was: gone})
		}
	}
	return changes
}

func definition(column aoci.Column) string {
	text := column.Type
	if !column.Nullable {
		text += " NOT NULL"
	}
	if column.Default != nil {
		text += " DEFAULT " + cmp.Or(*column.Default, "''")
	}
	return text
}

func (r review) outcome() LastCheck {
	counts := map[Difference]int{}
	o := LastCheck{CheckedAt: time.Now(), Snapshot: r.Snapshot, Accepted: r.Accepted, LeftOut: r.LeftOut}
	for _, table := range r.Tables {
		counts[table.Change]++
		if table.Change != Unchanged {
			o.Review = append(o.Review, table.Name)
		}
	}
	o.Tables = len(r.Tables) - counts[Dropped]
	o.New = counts[Added]
	o.Changed = counts[Altered]
	o.Removed = counts[Dropped]
	if !r.Accepted && o.Review == nil { // The same tables, from another selection or server setting.
		o.Review = []string{r.Source}
	}
	return o
}

// accepted is the review as it stands once a person has agreed to it.
func (r review) accepted() review {
	var tables []Table
	for _, table := range r.Tables {
		if table.Change != Dropped {
			tables = append(tables, Table{Ref: table.Ref, Name: table.Name, Change: Unchanged})
		}
	}
	slices.SortFunc(tables, func(a, b Table) int { return cmp.Compare(a.Ref, b.Ref) })
	r.Accepted = true
	r.Tables = tables
	return r
}

func (s *Service) reviewPath(p store.Project, id string) string {
	return s.store.Path(store.ReviewsFolder, p.Slug, "source-"+id+".json") // Windows reserves names such as "aux".
}

// record stores a review in a file of its own, since it can be large, and its outcome in the link.
func (s *Service) record(p store.Project, l link, r review) (link, error) {
	data, _ := json.Marshal(r)
	if err := atomicfile.Write(s.reviewPath(p, l.ID), data, 0o600); err != nil {
		return l, err
	}
	l.Outcome = r.outcome()
	return l, s.save(p, l)
}
