package database

import (
	"maps"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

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

// AnyHasSources reports whether any of the projects has a database, and so a use for Impact.
func AnyHasSources(s *store.Store, projects []store.Project) bool {
	return slices.ContainsFunc(projects, New(s, nil).HasSources)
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

// Abandoned reports whether aoci's complaints about tables can be passed over, because they come from
// databases that this person has removed. That is so if every source was removed. It is also so if a
// removed source was never read here, since aoci then judges no table at all.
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
