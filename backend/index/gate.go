package index

import (
	"context"
	"errors"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// Gate lets one change at a time into a repository's AOCI files. It keeps nothing in memory, so
// any number of gates may work on one data folder.
type Gate struct {
	store   *store.Store
	program func(context.Context) (aoci.Program, error)
}

// NewGate returns a gate that runs the aoci which program vouches for.
func NewGate(s *store.Store, program func(context.Context) (aoci.Program, error)) *Gate {
	return &Gate{store: s, program: program}
}

// Key names a repository in the data folder. Unlike a slug, it is never given to another.
func Key(root string) string {
	return digest.Short(root)
}

// Program returns the installed aoci, verified.
func (g *Gate) Program(ctx context.Context) (aoci.Program, error) { return g.program(ctx) }

// Repo returns aoci for commands that only read. It takes no lock.
func (g *Gate) Repo(ctx context.Context, root string) (aoci.Repo, error) {
	program, err := g.program(ctx)
	if err != nil {
		return aoci.Repo{}, err
	}
	if err := At(root).FitForAoci(ctx); err != nil {
		return aoci.Repo{}, err
	}
	return program.In(root), nil
}

// FitForAoci says why aoci must not be run in the repository, if it must not.
func (f Files) FitForAoci(ctx context.Context) error {
	if cause := f.KeptAway(ctx); cause != nil {
		return cause
	}
	if f.ConfigLost() {
		return fault.New("config_lost")
	}
	return f.Readable()
}

// Change runs aoci's commands alone among all our processes, after finishing any interrupted write.
func (g *Gate) Change(ctx context.Context, root string, change func(aoci.Repo) error) error {
	return g.Hold(ctx, root, func() error {
		if err := g.refuseOpenWrite(root); err != nil {
			return err
		}
		repo, err := g.Repo(ctx, root)
		if err != nil {
			return err
		}
		return change(repo)
	})
}

// Hold is Change for work that needs no sound index, such as setting one up, or no aoci, such as
// saving the index to Git.
func (g *Gate) Hold(ctx context.Context, root string, work func() error) error {
	unlock, err := filelock.Lock(ctx, g.lockPath(root))
	if err != nil {
		return err
	}
	defer unlock()
	if err := g.finishNotedWrite(ctx, root); err != nil {
		return err
	}
	return work()
}

func (g *Gate) lockPath(root string) string { return g.store.LockPath(store.IndexLock, Key(root)) }

func (g *Gate) reservationPath(root string) string {
	return g.store.LockPath(store.ReservedLock, Key(root))
}

// Reserve marks a repository as a job's until release is called or the process ends. It keeps
// repairs and other jobs away, but not an agent's writes.
func (g *Gate) Reserve(ctx context.Context, root string) (release func(), err error) {
	// Reserved holds the lock for an instant when it looks, so one try would not do.
	const patience = 500 * time.Millisecond
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	release, err = filelock.Lock(brief, g.reservationPath(root))
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, fault.New(fault.ProjectBusy)
	}
	return release, err
}

// Reserved reports whether a job, in any of our processes, is at work on the repository.
func (g *Gate) Reserved(root string) bool { return filelock.Held(g.reservationPath(root)) }
