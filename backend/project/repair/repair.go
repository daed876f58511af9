// Package repair carries out the next steps that a check offers.
//
// Each repair has a file here, with a preview that the person sees first and the change itself.
// The change runs through Service.repair, which waits for any check, refuses while a job is at
// work, and ends with a fresh check: a repair is never taken on trust. Inside it, aoci's files are
// changed only through the gate. What was previewed is looked at again before it is acted on.
//
// A new repair needs its file here, an action in the state package, the verdict in the check
// package that offers it, and an operation in app/api/ops_repair.go.
package repair

import (
	"context"
	"os/user"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/project/check"
	"aocitray/backend/project/history"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Service repairs projects.
type Service struct {
	store     *store.Store
	gate      *index.Gate
	checks    *check.Service
	history   *history.Service
	databases check.Databases
}

// New returns the service.
func New(s *store.Store, gate *index.Gate, checks *check.Service, databases check.Databases) *Service {
	return &Service{store: s, gate: gate, checks: checks, history: history.New(s), databases: databases}
}

// repair makes a change while no check or job of ours is at work in the project, and then checks it.
func (s *Service) repair(ctx context.Context, p store.Project, change func() error) (state.Status, error) {
	var outcome check.Outcome
	err := s.checks.HoldIdle(ctx, p.Root, func() (err error) {
		if err := change(); err != nil {
			return err
		}
		outcome, err = s.checks.CheckHeld(ctx, p)
		return err
	})
	return outcome.Status, err
}

// checkAtRest checks the project. It fails during a merge or a write, and if the index is not sound.
func (s *Service) checkAtRest(ctx context.Context, p store.Project) (check.Outcome, error) {
	merging, err := git.Repo{Root: p.Root}.Merging(ctx)
	if err != nil {
		return check.Outcome{}, err
	}
	if merging {
		return check.Outcome{}, fault.New("git_merging")
	}
	outcome, err := s.checks.CheckHeld(ctx, p)
	switch {
	case err != nil:
		return outcome, err
	case outcome.Status.Problem != nil:
		return outcome, outcome.Status.Problem
	case outcome.Status.State == state.Busy:
		return outcome, fault.New(fault.ProjectBusy)
	}
	return outcome, nil
}

// personName is who aoci's records name as the reviewer.
func personName() string {
	account, err := user.Current()
	if err != nil || account.Username == "" {
		return "user"
	}
	return account.Username
}
