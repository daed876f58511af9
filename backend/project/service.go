// Package project attaches repositories, checks them, and mends what a check finds.
package project

import (
	"context"
	"crypto/sha256"
	"fmt"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// Databases is what a check needs to know about a project's database sources.
type Databases interface {
	HasSources(store.Project) bool
	Refresh(context.Context, store.Project) error
	Verdict(store.Project) (tablesToReview []string, problems map[string]*fault.Error)
}

// Service holds the use cases of a project. Any number may work on one data folder at once.
type Service struct {
	store     *store.Store
	program   func(context.Context) (aoci.Program, error)
	dsh       *dsh.Manager
	databases Databases
	setups    *store.Doc[setups]
	panels    panels
}

// New returns a service that runs the aoci which program vouches for.
func New(s *store.Store, program func(context.Context) (aoci.Program, error), rows *dsh.Manager, databases Databases) *Service {
	return &Service{
		store: s, program: program, dsh: rows, databases: databases, panels: panels{started: map[string]aoci.Repo{}},
		setups: store.NewDoc(s, "setups.json", func() setups { return setups{ByRoot: map[string]setup{}} }),
	}
}

// rootKey names a repository in the data folder. Unlike a slug it is never given to another.
func rootKey(root string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(root)))
}

func (s *Service) lockPath(root string) string {
	return s.store.LockPath("project-" + rootKey(root))
}

// holding runs work while nothing else of ours checks or changes the repository.
func (s *Service) holding(ctx context.Context, root string, work func() error) error {
	unlock, err := filelock.Lock(ctx, s.lockPath(root))
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// Occupied reports whether any of our processes is checking or changing the project right now.
func (s *Service) Occupied(p store.Project) bool { return filelock.Held(s.lockPath(p.Root)) }

func (s *Service) aociIn(ctx context.Context, root string) (aoci.Repo, error) {
	program, err := s.program(ctx)
	return program.In(root), err
}
