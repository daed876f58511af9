package database

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

const (
	connectSeconds = 10
	// aoci's default of 30 is tight for thousands of tables on a distant server.
	querySeconds = 120
	lookPatience = 20 * time.Minute
)

// visit is one stretch of work with a source whose connection is at hand.
type visit struct {
	connection
	project store.Project
	program aoci.Program
	gate    *index.Gate
	store   *store.Store
	// source is the declaration that the repository has, or will get on acceptance.
	source aoci.Declaration
	// undeclared is true while the repository's declaration is not that one.
	undeclared bool
}

// A repository chooses the variable that its aoci reads, and could name one that other programs act on.
var connectionVariable = lazy.Regexp(`(?i)^AOCI_DB_\w+$|_DSN$|(^|_)(DB|DATABASE|POSTGRES|MYSQL)_UR[LI]$`)

// visit joins a connection to the repository's declaration of its source. The filters stay the
// team's. The engine, database and schemas may differ only if a person has just entered them.
func (s *Service) visit(ctx context.Context, p store.Project, c connection, proposed bool) (visit, error) {
	v := visit{connection: c, project: p, gate: s.gate, store: s.store}
	declared, err := declaredIn(p)
	if err != nil {
		return v, fault.Wrap(err, "db_records_damaged", "path", filepath.Join(p.Root, aoci.ConfigFile))
	}
	source, found := find(declared, c.ID)
	if !found {
		source = aoci.Declaration{ID: c.ID, Variable: freeVariable(c, declared), ConnectSeconds: connectSeconds, QuerySeconds: querySeconds}
	}
	isSameDatabase := source.Enabled && source.Engine == string(c.Engine) && source.Database == c.Database
	switch {
	case found && !isSameDatabase && !proposed:
		return v, fault.New("db_source_changed", "source", c.ID)
	case found && !ServerKind(source.Engine).supported():
		return v, fault.New("db_engine_foreign", "source", c.ID, "engine", source.Engine)
	case source.Variable != c.Variable && !connectionVariable().MatchString(source.Variable):
		return v, fault.New("db_variable_unsafe", "source", c.ID, "variable", source.Variable)
	case !isSameDatabase || proposed && !slices.Equal(source.Namespaces, c.Namespaces):
		v.undeclared = true
		source.Engine = string(c.Engine)
		source.Database = c.Database
		source.Namespaces = c.Namespaces
		source.Enabled = true
	}
	v.source = source
	v.program, err = s.gate.Program(ctx)
	return v, err
}

// freeVariable keeps "my-db" and "my_db" from sharing aoci's default.
func freeVariable(c connection, declared []aoci.Declaration) string {
	if c.Variable != "" {
		return c.Variable
	}
	for id := c.ID; ; id += "_2" {
		name := aoci.SourceVariable(id)
		if !slices.ContainsFunc(declared, func(d aoci.Declaration) bool { return d.Variable == name }) {
			return name
		}
	}
}

// connecting returns aoci in a folder, with the connection in its environment.
func (v visit) connecting(root string) (aoci.Repo, error) {
	env, err := v.environment(v.source.Variable)
	return aoci.Repo{Program: v.program, Root: root, Env: env}, err
}

// inScratch lets work connect from a folder that has only this source and the accepted schemas.
func (v visit) inScratch(ctx context.Context, work func(context.Context, aoci.Repo) error) error {
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	return v.store.WithScratch(func(root string) error {
		if err := v.fillScratch(root); err != nil {
			return err
		}
		repo, err := v.connecting(root)
		if err != nil {
			return err
		}
		return work(ctx, repo)
	})
}

func (v visit) fillScratch(root string) error {
	if err := os.Mkdir(filepath.Join(root, aoci.StateDir), 0o700); err != nil {
		return err
	}
	config, _ := json.Marshal(aoci.SourceList{Sources: []aoci.Declaration{v.source}})
	if err := os.WriteFile(filepath.Join(root, aoci.ConfigFile), config, 0o600); err != nil {
		return err
	}
	accepted, err := atomicfile.Read(filepath.Join(v.project.Root, aoci.DatabaseBaselineFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(root, aoci.DatabaseBaselineFile), accepted, 0o600)
}

func (v visit) inspect(ctx context.Context) (seen aoci.Inspection, err error) {
	err = v.inScratch(ctx, func(ctx context.Context, repo aoci.Repo) error {
		seen, err = repo.Inspect(ctx, v.ID)
		return err
	})
	return seen, err
}

// look reads the live schema and compares it with the accepted one. Tables that aoci cannot take
// go into the visit's filters, so that the snapshot is one that can be indexed.
func (v *visit) look(ctx context.Context) (review, error) {
	progress.Step(ctx, "step.db_read", "source", v.ID)
	r, seen, err := v.compare(ctx)
	if err != nil {
		return r, err
	}
	excluded := excludeUnusable(&v.source, seen)
	if len(excluded) > 0 {
		v.undeclared = true
		r, _, err = v.compare(ctx)
		if err != nil {
			return r, err
		}
	}
	r.LeftOut = lists.SortedSet(excluded, unusableIn(v.source))
	switch {
	case r.outcome().Tables > 0:
		return r, nil
	case len(excluded) > 0:
		return r, fault.New("db_names_unusable", "source", v.ID, "tables", strings.Join(firstNamed(r.LeftOut), ", "))
	}
	return r, v.seesNothing()
}

func (v visit) compare(ctx context.Context) (r review, seen []aoci.TableDrift, err error) {
	err = v.inScratch(ctx, func(ctx context.Context, repo aoci.Repo) error {
		comparison, err := repo.Compare(ctx, v.ID)
		r = v.review(comparison, repo.Root)
		seen = comparison.Tables
		return err
	})
	return r, seen, v.explain(ctx, err)
}

// saveEvidence connects once more, from the repository itself. Call it inside the gate.
func (v visit) saveEvidence(ctx context.Context) error {
	repo, err := v.connecting(v.project.Root)
	if err == nil {
		err = repo.Snapshot(ctx, v.ID)
	}
	return v.explain(ctx, err)
}
