// Package autoupdate updates an index on a person's standing consent, and within it.
//
// The monitor decides when. This package decides whether: it holds the plan of an ordinary job
// against the consent, and then runs that job with a ceiling on its tokens. Whatever the consent
// does not cover comes back as an error, and is left for the person to confirm by hand.
package autoupdate

import (
	"context"
	"maps"
	"sync"
	"time"

	"aocitray/backend/author"
	"aocitray/backend/fault"
	"aocitray/backend/platform/wait"
	"aocitray/backend/project/history"
	"aocitray/backend/spend"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/usage"
)

const (
	// One update may be expected to take a fifth of the cap.
	sharesOfCap = 5
	watchEvery  = 250 * time.Millisecond
)

// Service updates projects unasked.
type Service struct {
	Store   *store.Store
	Jobs    *author.Runner
	History *history.Service
}

// Spent counts the tokens that stand against the project's cap in the month of now.
func (s *Service) Spent(p store.Project, now time.Time) (int64, error) {
	s.Jobs.Running() // A killed job goes into the history, with what it had spent.
	runs, err := s.History.Runs(p)
	if err != nil {
		return 0, err
	}
	report, err := spend.Ledger{Store: s.Store}.ReportOf(runs)
	return report.In(now).Automatic, err
}

// Account asks DSH whose quota an update would spend, so that the person can agree to it.
func (s *Service) Account(ctx context.Context) (store.Account, error) {
	running, account, err := s.Jobs.StartModel(ctx)
	if err == nil {
		running.Close()
	}
	return account, err
}

// AgentAtWork reports whether an agent is between the steps of an update of its own.
func (s *Service) AgentAtWork(p store.Project) bool { return usage.Of(s.Store, p).Writing() }

// Update brings a drifted index up to date, or says why not. The run has no id if no job began.
func (s *Service) Update(ctx context.Context, p store.Project, now time.Time) (store.Run, error) {
	spent, err := s.Spent(p, now)
	if err != nil {
		return store.Run{}, err
	}
	left := p.Cap() - spent
	if left <= 0 {
		return store.Run{}, capReached(p)
	}
	plan, err := s.Jobs.Plan(ctx, p, author.Options{})
	if err != nil || plan.Done {
		return store.Run{}, err
	}
	if err := covers(p, plan, left); err != nil {
		return store.Run{}, err
	}
	// Planning took seconds, in which the person may have changed their mind.
	if err := s.mayGoOn(p); err != nil {
		return store.Run{}, err
	}

	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { s.watch(ctx, p, stop) })
	defer watching.Wait()
	defer stop(nil)
	result, err := s.Jobs.Run(ctx, p, plan.Consent.Unasked(left))
	return result.Run, err
}

// covers says why the consent does not reach as far as the plan. left is the rest of the month's cap.
func covers(p store.Project, plan author.Plan, left int64) error {
	tokens := plan.Cost.Tokens
	switch {
	case !plan.CanStart:
		return plan.Problem
	case plan.Status.State != state.Drifted || plan.OverBudget:
		return fault.New("job_not_ready", "project", p.Name)
	case plan.Cost.Entries == 0:
		return nil // No model is asked.
	case p.AutoAccount == nil:
		return fault.New("auto_account_unconfirmed")
	case !sameAccount(*p.AutoAccount, *plan.Account):
		return fault.New("auto_account_changed", "model", plan.Account.Choice.Model)
	case tokens > p.Cap()/sharesOfCap:
		return fault.New("auto_too_large", "tokens", tokens, "cap", p.Cap())
	case tokens > left:
		return capReached(p)
	}
	return nil
}

func capReached(p store.Project) error { return fault.New("auto_cap_reached", "cap", p.Cap()) }

func sameAccount(a, b store.Account) bool {
	return a.Choice == b.Choice && a.Name.Key == b.Name.Key && maps.Equal(a.Name.Args, b.Name.Args)
}

// watch stops the job once it may not go on. It returns when ctx ends.
func (s *Service) watch(ctx context.Context, p store.Project, stop context.CancelCauseFunc) {
	for wait.For(ctx, watchEvery) == nil {
		if err := s.mayGoOn(p); err != nil {
			stop(err)
		}
	}
}

// mayGoOn fails once everything is paused, the consent is withdrawn or narrowed, or an agent has begun to write.
func (s *Service) mayGoOn(p store.Project) error {
	settings, err := s.Store.Settings.Read()
	if err != nil {
		return err
	}
	now, err := s.Store.Project(p.Slug)
	switch {
	case err != nil:
		return err
	case settings.Monitor.Paused, !now.UpdatesByItself(), now.Cap() < p.Cap():
		return fault.New(fault.JobStopped)
	case s.AgentAtWork(p):
		return fault.New("auto_agent_at_work")
	}
	return nil
}
