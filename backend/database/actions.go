package database

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/crashpoint"
	"aocitray/backend/platform/paths"
	"aocitray/backend/progress"
	"aocitray/backend/resultsize"
	"aocitray/backend/store"
)

// Contact is what a connection that works can see.
type Contact struct {
	ServerVersion string `json:"server_version"`
	Tables        int    `json:"tables"`
}

func (s *Service) propose(ctx context.Context, p store.Project, form Form) (visit, error) {
	declared, _ := declaredIn(p) // visit reports a damaged configuration.
	c, err := form.connection(declared)
	if err != nil {
		return visit{}, err
	}
	return s.visit(ctx, p, c, true)
}

// Test connects with what a form holds, and saves nothing.
func (s *Service) Test(ctx context.Context, p store.Project, form Form) (Contact, error) {
	v, err := s.propose(ctx, p, form)
	if err != nil {
		return Contact{}, err
	}
	progress.Step(ctx, "step.db_read", "source", v.ID)
	seen, err := v.inspect(ctx)
	if err == nil && seen.Tables == 0 {
		err = v.seesNothing()
	}
	return Contact(seen), v.explain(ctx, err)
}

// Add reads a source's schema and, if that works, keeps the connection. For an id that exists
// it replaces the connection. The repository learns of the source when its tables are accepted.
func (s *Service) Add(ctx context.Context, p store.Project, form Form) (Source, error) {
	unlock, err := s.lock(ctx, p.Slug)
	if err != nil {
		return Source{}, err
	}
	defer unlock()
	v, err := s.propose(ctx, p, form)
	if err != nil {
		return Source{}, err
	}
	if v.Variable == "" {
		if err := KeyringProblem(ctx); err != nil {
			return Source{}, err
		}
	}
	r, err := v.look(ctx)
	if err != nil {
		return Source{}, err
	}
	if v.Variable == "" {
		err = s.keepConnection(ctx, p.Slug, v.connection)
	} else {
		err = s.forgetSource(ctx, p.Slug, v.ID)
	}
	if err != nil {
		return Source{}, err
	}
	if err := crashpoint.Reach("database secret kept"); err != nil {
		return Source{}, err
	}
	l, err := s.record(p, link{Description: v.Description, Proposed: v.undeclared}, r)
	if err != nil {
		return Source{}, err
	}
	return l.source(p), v.restoreEvidence(ctx, r)
}

// Accept passes on a person's consent to the snapshot with that hash, which must still be what
// the server holds. The tables then join the index, at once if the code index is aligned.
func (s *Service) Accept(ctx context.Context, p store.Project, id, snapshot string) (Source, error) {
	unlock, err := s.lock(ctx, p.Slug)
	if err != nil {
		return Source{}, err
	}
	defer unlock()
	l, err := s.link(p, id)
	if err != nil {
		return Source{}, err
	}
	// Declaring a source before init would select the Legacy layout.
	if !paths.Exists(filepath.Join(p.Root, aoci.MetaFile)) {
		return Source{}, fault.New("db_needs_index", "project", p.Name)
	}
	v, r, err := s.check(ctx, p, l)
	if err != nil {
		return Source{}, err
	}
	if r.Snapshot != snapshot {
		return Source{}, fault.New("db_snapshot_changed", "source", id)
	}
	return s.takeSnapshot(ctx, l, v, r)
}

// takeSnapshot makes the reviewed snapshot the accepted one. The caller holds the lock.
func (s *Service) takeSnapshot(ctx context.Context, l link, v visit, r review) (Source, error) {
	p := v.project
	err := s.gate.Change(ctx, p.Root, func(repo aoci.Repo) error {
		// Cut short from here on, this would leave evidence that nobody has accepted.
		ctx = context.WithoutCancel(ctx)
		return v.accept(ctx, repo, r.Snapshot)
	})
	if err != nil {
		return Source{}, err
	}
	if err := crashpoint.Reach("database accepted"); err != nil {
		return Source{}, err
	}
	l.Proposed = false
	l, err = s.record(p, l, r.accepted())
	if err != nil {
		return Source{}, err
	}
	err = s.JoinTables(ctx, p)
	return l.source(p), err
}

func (v visit) accept(ctx context.Context, repo aoci.Repo, snapshot string) error {
	progress.Step(ctx, "step.db_accept", "source", v.ID)
	if v.undeclared {
		if err := repo.Declare(ctx, v.source); err != nil {
			return err
		}
		if err := resultsize.FitDatabaseBatches(repo.Root); err != nil {
			return err
		}
		if err := crashpoint.Reach("database declared"); err != nil {
			return err
		}
	}
	if err := v.saveEvidence(ctx); err != nil {
		return err
	}
	if err := crashpoint.Reach("database evidence saved"); err != nil {
		return err
	}
	err := repo.AcceptSnapshot(ctx, v.ID, snapshot)
	// aoci tries to add the tables to the index after it has recorded the acceptance, which then stands.
	if _, onlyJoiningFailed := aoci.BootstrapCause(err); onlyJoiningFailed {
		return nil
	}
	return v.explain(ctx, err)
}

// Remove deletes a source's password and stops checking it. Tables that were accepted stay in the
// index, as they were last seen: their entries cost quota, and the team shares them.
func (s *Service) Remove(ctx context.Context, p store.Project, id string) error {
	unlock, err := s.lock(ctx, p.Slug)
	if err != nil {
		return err
	}
	defer unlock()
	// The password goes first, because an Add that was cut short leaves a password and no source.
	if err := s.forgetSource(ctx, p.Slug, id); err != nil {
		return err
	}
	declared, _ := declaredIn(p)
	_, isDeclared := find(declared, id)
	isDeclared = isDeclared && validID().MatchString(id) // The id becomes part of a file's name.
	l, err := s.link(p, id)
	if err != nil && !isDeclared {
		return err
	}
	if err := crashpoint.Reach("database secret deleted"); err != nil {
		return err
	}
	if l.Proposed && !isDeclared {
		// No branch has it, and a mark would hide a colleague's later source of the same name.
		err = s.unlink(p, id)
	} else {
		err = s.save(p, link{Description: Description{ID: id}, Removed: true})
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(s.reviewPath(p, id))
}

// Variable is the environment variable from which aoci itself would read a source's connection.
func Variable(p store.Project, id string) string {
	declared, _ := declaredIn(p)
	source, _ := find(declared, id)
	return cmp.Or(source.Variable, aoci.SourceVariable(id))
}
