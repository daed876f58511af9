package project

import (
	"cmp"
	"context"
	"os/user"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/job"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// mend changes a repository while no check or job of ours is at work in it, then checks it.
func (s *Service) mend(ctx context.Context, p store.Project, change func(aoci.Repo) error) (status state.Status, err error) {
	err = s.holding(ctx, p.Root, func() error {
		if _, running := job.Running(s.store)[p.Slug]; running {
			return fault.New("project_busy")
		}
		repo, err := s.aociIn(ctx, p.Root)
		if err != nil {
			return err
		}
		if err := change(repo); err != nil {
			return err
		}
		status, _, err = s.check(ctx, p, store.TriggerPerson, false)
		return err
	})
	return status, err
}

// checkBeforeMending makes sure that the repository is at rest and its index sound.
func (s *Service) checkBeforeMending(ctx context.Context, p store.Project) (state.Status, Evidence, error) {
	if merging, err := (git.Repo{Root: p.Root}).Merging(ctx); err != nil || merging {
		return state.Status{}, Evidence{}, cmp.Or[error](err, fault.New("git_merging"))
	}
	status, evidence, err := s.check(ctx, p, store.TriggerPerson, false)
	switch {
	case err == nil && status.Problem != nil:
		err = status.Problem
	case err == nil && status.State == state.Busy:
		err = fault.New("project_busy")
	}
	return status, evidence, err
}

// AcknowledgeTests records that the person has seen the test changes of a run, provided that
// no other test file has changed since.
func (s *Service) AcknowledgeTests(ctx context.Context, p store.Project, shownRunID string) (state.Status, error) {
	shown, err := s.Evidence(p, shownRunID)
	if err != nil {
		return state.Status{}, err
	}
	return s.mend(ctx, p, func(repo aoci.Repo) error {
		_, now, err := s.checkBeforeMending(ctx, p)
		if err != nil || !slices.Contains(now.Findings, "observed_pending") {
			return err
		}
		if _, unseen := split(allPaths(now.Tests), allPaths(shown.Tests)); len(unseen) > 0 {
			return fault.New("review_outdated")
		}
		return repo.AcknowledgeTests(ctx, personName())
	})
}

func allPaths(drift state.Drift) []string {
	return slices.Concat(drift.Added, drift.Changed, drift.Removed)
}

// personName is who aoci's records name as the reviewer.
func personName() string {
	if account, err := user.Current(); err == nil && account.Username != "" {
		return account.Username
	}
	return "user"
}
