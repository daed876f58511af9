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
package database

import (
	"context"
	"maps"
	"slices"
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

// SourceState says what a source waits for.
type SourceState string

// The states of a source.
const (
	// SourceNotConnected is declared by the repository, but nobody has entered a connection here.
	SourceNotConnected SourceState = "not_connected"
	// SourceDisconnected is still declared by the repository, and was removed here.
	SourceDisconnected SourceState = "disconnected"
	SourceUnreachable  SourceState = "unreachable"
	SourceNeedsReview  SourceState = "needs_review"
	// SourceWaiting is accepted, and joins the index once the code index is aligned.
	SourceWaiting  SourceState = "waiting"
	SourceAccepted SourceState = "accepted"
)

// Source is one database of a project. It never holds a password.
type Source struct {
	Settings Description `json:"settings"`
	State    SourceState `json:"state"`
	Outcome  LastCheck   `json:"outcome"`
}

// declaredIn lists the databases that the repository's configuration declares.
func declaredIn(p store.Project) ([]aoci.Declaration, error) {
	config, err := index.At(p.Root).Config()
	return config.Sources, err
}

// Sources lists a project's databases by id, as last checked. It starts no process.
func (s *Service) Sources(p store.Project) ([]Source, error) {
	links, err := s.links(p)
	if err != nil {
		return nil, err
	}
	all := map[string]Source{}
	declared, _ := declaredIn(p) // The project's own check reports a damaged configuration.
	for _, d := range declared {
		if d.Enabled {
			all[d.ID] = unconnected(d, links[d.ID].Removed)
		}
	}
	for id, l := range links {
		if !l.Removed {
			all[id] = l.source(p)
		}
	}
	sources := []Source{}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		sources = append(sources, all[id])
	}
	return sources, nil
}

// unconnected describes a source that only the repository knows of.
func unconnected(d aoci.Declaration, removedHere bool) Source {
	source := Source{
		Settings: Description{ID: d.ID, Engine: ServerKind(d.Engine), Database: d.Database, Namespaces: d.Namespaces},
		State:    SourceNotConnected,
	}
	switch {
	case removedHere:
		source.State = SourceDisconnected
	case source.Settings.Engine.supported():
		source.Outcome.Problem = fault.New("db_not_connected", "source", d.ID)
	default: // Later aoci has more kinds, such as SQLite.
		source.Outcome.Problem = fault.New("db_engine_foreign", "source", d.ID, "engine", d.Engine)
	}
	return source
}

func (l link) source(p store.Project) Source {
	source := Source{Settings: l.Description, State: SourceAccepted, Outcome: l.Outcome}
	source.Outcome.Review = firstNamed(l.Outcome.Review)
	switch {
	case l.Outcome.Problem != nil:
		source.State = SourceUnreachable
	case !l.Outcome.Accepted:
		source.State = SourceNeedsReview
	case !indexHasTables(p):
		source.State = SourceWaiting
	}
	return source
}

// HasSources reports whether a project has a database, connected here or not.
func (s *Service) HasSources(p store.Project) bool {
	sources, _ := s.Sources(p)
	return len(sources) > 0
}

// Verdict gives the stored outcome: the tables that wait for a person, and by source why
// a database could not be checked.
func (s *Service) Verdict(p store.Project) (tablesToReview []string, problems map[string]*fault.Error) {
	sources, err := s.Sources(p)
	if err != nil {
		return nil, map[string]*fault.Error{"*": fault.From(err)}
	}
	links, _ := s.links(p) // Sources has just read them.
	for _, source := range sources {
		tablesToReview = append(tablesToReview, links[source.Settings.ID].Outcome.Review...)
		if source.Outcome.Problem != nil {
			if problems == nil {
				problems = map[string]*fault.Error{}
			}
			problems[source.Settings.ID] = source.Outcome.Problem
		}
	}
	return tablesToReview, problems
}

// Abandoned reports whether aoci's findings on tables are about databases that were removed here,
// and so ask nothing of this person. That is so if all were removed, or if one that was never read
// here keeps aoci from judging any.
func (s *Service) Abandoned(p store.Project) bool {
	sources, _ := s.Sources(p)
	removed := 0
	for _, source := range sources {
		if source.State != SourceDisconnected {
			continue
		}
		if aoci.SavedSnapshot(p.Root, source.Settings.ID) == "" {
			return true
		}
		removed++
	}
	return removed > 0 && removed == len(sources)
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
	return s.doc.Update(func(doc *document) error {
		if doc.Projects[p.Slug] == nil {
			doc.Projects[p.Slug] = map[string]link{}
		}
		doc.Projects[p.Slug][l.ID] = l
		return nil
	})
}

func (s *Service) unlink(p store.Project, id string) error {
	return s.doc.Update(func(doc *document) error {
		delete(doc.Projects[p.Slug], id)
		return nil
	})
}

// lock lets one process at a time work on a project's databases.
func (s *Service) lock(ctx context.Context, slug string) (unlock func(), err error) {
	return filelock.Lock(ctx, s.store.LockPath(store.DatabaseLock, slug))
}
