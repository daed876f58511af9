package database

import (
	"encoding/json"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// MaxPage is the most tables that one call returns.
const MaxPage = 200

// TableQuery picks tables from a snapshot.
type TableQuery struct {
	// Filter is any part of a name, in any case.
	Filter      string `json:"filter,omitempty"`
	OnlyChanged bool   `json:"only_changed,omitempty"`
	Offset      int    `json:"offset,omitempty"`
	// Limit is at most MaxPage, which is also its default.
	Limit int `json:"limit,omitempty"`
}

// Page is part of the tables that match a query.
type Page struct {
	// Snapshot is the hash of exactly these tables.
	Snapshot string  `json:"snapshot"`
	Total    int     `json:"total"`
	Tables   []Table `json:"tables"`
}

func (s *Service) storedReview(p store.Project, id string, onlyChanged bool) (r review, err error) {
	if _, err := s.link(p, id); err != nil {
		return r, err
	}
	data, err := atomicfile.Read(s.reviewPath(p, id))
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		return r, fault.Wrap(err, "db_not_read", "source", id)
	}
	r.Tables = slices.DeleteFunc(r.Tables, func(table Table) bool { return onlyChanged && table.Change == Unchanged })
	return r, nil
}

// Tables pages through the last snapshot of a source, changed tables first. It starts no process.
func (s *Service) Tables(p store.Project, id string, q TableQuery) (Page, error) {
	r, err := s.storedReview(p, id, q.OnlyChanged)
	page := q.page(r.Tables)
	page.Snapshot = r.Snapshot
	return page, err
}

// Changes returns every table of the last snapshot that differs from the accepted one.
func (s *Service) Changes(p store.Project, id string) ([]Table, error) {
	r, err := s.storedReview(p, id, true)
	return r.Tables, err
}

func (q TableQuery) page(tables []Table) Page {
	filter := strings.ToLower(strings.TrimSpace(q.Filter))
	tables = slices.DeleteFunc(tables, func(table Table) bool { return !strings.Contains(strings.ToLower(table.Name), filter) })
	rest := tables[min(max(q.Offset, 0), len(tables)):]
	limit := q.Limit
	if limit <= 0 || limit > MaxPage {
		limit = MaxPage
	}
	// An empty page has an empty list, not null.
	return Page{Total: len(tables), Tables: append([]Table{}, rest[:min(len(rest), limit)]...)}
}
