package database

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Relations chain, so the far end of an impact can be the whole repository.
const maxAffected = 200

// Impact is the code that a change to a table would touch, by the relations in the index.
type Impact struct {
	Ref  string `json:"ref"`
	Name string `json:"name"`
	// Stale is true when the table's entry is older than its accepted schema.
	Stale bool `json:"stale"`
	// Files are the nearest of Total.
	Files []AffectedFile `json:"files"`
	Total int            `json:"total"`
	// Related are the tables whose entries name this one, or that its entry names.
	Related []Table `json:"related"`
	// Complete is false when some relation in the index leads nowhere, so files may be missing.
	Complete bool `json:"complete"`
}

// AffectedFile is one file of an Impact.
type AffectedFile struct {
	Path string `json:"path"`
	// Distance is 1 for a file that is related to the table itself.
	Distance int `json:"distance"`
	// Via are the files and tables between the table and this file.
	Via []string `json:"via"`
	// Stale is true when the file has changed since its entry was written.
	Stale bool `json:"stale"`
}

func (s *Service) indexedRepo(ctx context.Context, p store.Project) (aoci.Repo, error) {
	if !indexHasTables(p) {
		return aoci.Repo{}, fault.New("db_not_indexed", "project", p.Name)
	}
	return s.gate.Repo(ctx, p.Root)
}

// Indexed pages through the tables that have an entry, which are those that Impact takes.
// Like Impact, it needs no connection.
func (s *Service) Indexed(ctx context.Context, p store.Project, q TableQuery) (Page, error) {
	repo, err := s.indexedRepo(ctx, p)
	if err != nil {
		return Page{}, err
	}
	lineage, err := repo.Lineage(ctx)
	return q.page(tablesOf(lineage)), err
}

func tablesOf(lineage []aoci.EntryOrigin) (tables []Table) {
	for _, origin := range lineage {
		if source, _, _ := aoci.TableRef(origin.Ref).Parts(); source != "" {
			tables = append(tables, Table{Ref: origin.Ref, Name: aoci.TableRef(origin.Ref).Name(), Change: Unchanged})
		}
	}
	return tables
}

// Impact takes a table as "orders", "public.orders", "primary.public.orders" or its Ref.
func (s *Service) Impact(ctx context.Context, p store.Project, name string) (Impact, error) {
	repo, err := s.indexedRepo(ctx, p)
	if err != nil {
		return Impact{}, err
	}
	graph, err := repo.Relations(ctx)
	if err != nil {
		return Impact{}, err
	}
	tables := tablesOf(graph.Lineage)
	table, err := pick(tables, strings.TrimSpace(name))
	if err != nil {
		return Impact{}, err
	}
	found, err := repo.Impact(ctx, aoci.TableRef(table.Ref))
	if err != nil {
		return Impact{}, err
	}
	stale := map[string]bool{}
	for _, origin := range graph.Lineage {
		stale[origin.Ref] = origin.Status != "current"
	}
	impact := Impact{
		Ref: table.Ref, Name: table.Name, Stale: stale[table.Ref], Complete: found.Complete, Total: len(found.Affected),
		Files: []AffectedFile{}, Related: relatedTo(table, tables, graph),
	}
	for _, affected := range found.Affected {
		file := AffectedFile{Path: readableRef(affected.Ref), Distance: affected.Distance, Via: []string{}, Stale: stale[affected.Ref]}
		for _, ref := range affected.Path {
			if ref != table.Ref && ref != affected.Ref {
				file.Via = append(file.Via, readableRef(ref))
			}
		}
		impact.Files = append(impact.Files, file)
	}
	slices.SortFunc(impact.Files, func(a, b AffectedFile) int { return cmp.Or(a.Distance-b.Distance, cmp.Compare(a.Path, b.Path)) })
	impact.Files = impact.Files[:min(len(impact.Files), maxAffected)]
	return impact, nil
}

func relatedTo(table Table, tables []Table, graph aoci.Projection) []Table {
	neighbours := map[string]bool{}
	for _, relation := range graph.Relations {
		if relation.Kind == aoci.RelationWritten && (relation.From == table.Ref || relation.To == table.Ref) {
			neighbours[relation.From] = true
			neighbours[relation.To] = true
		}
	}
	return slices.DeleteFunc(tables, func(other Table) bool { return other.Ref == table.Ref || !neighbours[other.Ref] })
}

// readableRef is a file's path or a table's name.
func readableRef(ref string) string {
	if path, isFile := strings.CutPrefix(ref, "code:"); isFile {
		return path
	}
	return aoci.TableRef(ref).Name()
}

// pick prefers the exact spelling, since two tables may differ only in case.
func pick(tables []Table, name string) (Table, error) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		var matches []Table
		var refs []string
		for _, table := range tables {
			source, _, bare := aoci.TableRef(table.Ref).Parts()
			if same(name, table.Ref) || same(name, bare) || same(name, table.Name) || same(name, source+"."+table.Name) {
				matches = append(matches, table)
				refs = append(refs, table.Ref)
			}
		}
		if len(matches) == 1 {
			return matches[0], nil
		}
		if len(matches) > 1 {
			return Table{}, fault.New("db_table_ambiguous", "table", name, "choices", strings.Join(firstNamed(refs), ", "))
		}
	}
	return Table{}, fault.New("db_table_unknown", "table", name)
}

// Within drops the farthest files and the last tables until the impact's JSON fits in a size.
// Total still counts them all.
func (i Impact) Within(maxBytes int) Impact {
	for len(i.Files)+len(i.Related) > 0 {
		text, _ := json.Marshal(i)
		if len(text) <= maxBytes {
			break
		}
		i.Files = i.Files[:len(i.Files)/2]
		i.Related = i.Related[:len(i.Related)/2]
	}
	return i
}
