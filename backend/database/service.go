// Package database keeps a project's tables in its index.
//
// A database is a source. Each has three parts, kept in three places:
//
//   - its declaration (kind, name, filters) is in the repository, shared with the team;
//   - its link (what was entered here, and how the last check ended) is in databases.json;
//   - its connection (address and password) is in the keyring.
//
// A visit joins the three. It has aoci read the live schema, and makes a review of what differs
// from the accepted one. When a person accepts that, the source is declared and the schema saved
// as aoci's evidence. The tables then join the index, as soon as every file has its entry.
//
// Schemas are read in a scratch folder, so a repository changes only on acceptance. Read in the
// repository, a changed schema or a lost grant would replace aoci's evidence, and aoci maintains
// no entry, not even of code, while that evidence is unaccepted.
//
// What a person can do is in actions.go, the nightly check in refresh.go, and what the window
// shows in state.go and tables.go.
package database

import (
	"context"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// Service connects projects to their databases.
type Service struct {
	store *store.Store
	gate  *index.Gate
	doc   *store.Doc[document]
}

// New returns the service. program gives the aoci that may be run.
func New(s *store.Store, program func(context.Context) (aoci.Program, error)) *Service {
	fresh := func() document { return document{Projects: map[string]map[string]link{}} }
	return &Service{store: s, gate: index.NewGate(s, program), doc: store.NewDoc(s, store.DatabasesFile, fresh)}
}

// document holds links by project slug and source id.
type document struct {
	Projects map[string]map[string]link `json:"projects"`
}

// link is what a person entered for a source, less the password, and how its last check ended.
type link struct {
	Description
	// Proposed is true until the repository's configuration declares the source as entered.
	Proposed bool `json:"proposed,omitempty"`
	// Removed keeps quiet about a source that the repository still declares.
	Removed bool      `json:"removed,omitempty"`
	Outcome LastCheck `json:"outcome"`
}

// LastCheck is how the last check of a source ended.
type LastCheck struct {
	CheckedAt time.Time `json:"checked_at,omitzero"`
	// Problem says why the source could not be checked. The other fields then date from before.
	Problem *fault.Error `json:"problem,omitempty"`
	// Snapshot is the hash that Accept takes.
	Snapshot string `json:"snapshot,omitempty"`
	// Accepted is true when a person has accepted exactly this snapshot.
	Accepted bool `json:"accepted"`
	Tables   int  `json:"tables"`
	New      int  `json:"new"`
	Changed  int  `json:"changed"`
	Removed  int  `json:"removed"`
	// Review names the tables that wait for a person. In a Source, only the first few.
	Review []string `json:"review,omitempty"`
	// LeftOut names the tables that aoci cannot take, and that stay out of the index.
	LeftOut []string `json:"left_out,omitempty"`
}

func (s *Service) links(p store.Project) (map[string]link, error) {
	doc, err := s.doc.Read()
	return doc.Projects[p.Slug], err
}

func (s *Service) link(p store.Project, id string) (link, error) {
	links, err := s.links(p)
	if err != nil {
		return link{}, err
	}
	l, found := links[id]
	if !found || l.Removed {
		return link{}, fault.New("db_source_unknown", "source", id, "project", p.Name)
	}
	return l, nil
}

func (s *Service) save(p store.Project, l link) error {
	return s.doc.Update(func(doc *document) {
		if doc.Projects[p.Slug] == nil {
			doc.Projects[p.Slug] = map[string]link{}
		}
		doc.Projects[p.Slug][l.ID] = l
	})
}

func (s *Service) unlink(p store.Project, id string) error {
	return s.doc.Update(func(doc *document) { delete(doc.Projects[p.Slug], id) })
}

// lock lets one process at a time work on a project's databases.
func (s *Service) lock(ctx context.Context, slug string) (unlock func(), err error) {
	return filelock.Lock(ctx, s.store.LockPath(store.DatabaseLock, slug))
}
