// Package check gives a project its state.
//
// A check has three steps. It examines (examine.go): it finishes any interrupted write, looks at
// the databases, and asks "aoci check". It judges (verdict.go): aoci's findings, and what the disk
// and Git (checkout.go) tell apart, become one state with one next step. It records (record.go): a
// backup if the index is sound, the evidence, a line of history, and last the status.
//
// Each project has a lock, which checks and repairs share. Agents' writes do not take it, so a
// check can meet one, and then finds the project busy.
package check

import (
	"context"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/progress"
	"aocitray/backend/project/history"
	"aocitray/backend/project/setup"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// The slowest aoci needs under two minutes for 50,000 files on an idle machine.
const defaultTimeout = 20 * time.Minute

// Databases is what a check needs to know about a project's database sources.
type Databases interface {
	HasSources(store.Project) bool
	Refresh(context.Context, store.Project) error
	JoinTables(context.Context, store.Project) error
	Abandoned(store.Project) bool
	Verdict(store.Project) (tablesToReview []string, problems map[string]*fault.Error)
}

// Service checks projects. Any number may work on one data folder at once.
type Service struct {
	// Timeout ends a check that hangs. Time that the machine sleeps does not count.
	Timeout time.Duration

	store     *store.Store
	gate      *index.Gate
	databases Databases
	setups    *setup.Service
	history   *history.Service
}

// New returns the service.
func New(s *store.Store, gate *index.Gate, databases Databases) *Service {
	return &Service{
		Timeout:   defaultTimeout,
		store:     s,
		gate:      gate,
		databases: databases,
		setups:    setup.New(s, gate),
		history:   history.New(s),
	}
}

// Outcome is all that one check found.
type Outcome struct {
	Status   state.Status
	Evidence history.Evidence
	// Report is aoci's own, uncut. It is empty when aoci gave none.
	Report aoci.Governance
}

// Check asks aoci for its verdict, and stores it with its evidence. A check that could not run
// is the state "unreachable", not an error. An interrupted one stores nothing.
func (s *Service) Check(ctx context.Context, p store.Project, trigger store.Trigger) (state.Status, error) {
	if p.InWorktree() {
		return s.checkWorktree(ctx, p)
	}
	asked := time.Now()
	thorough := trigger == store.TriggerPerson || trigger == store.TriggerSchedule
	withDatabases := thorough && s.databases.HasSources(p)
	progress.Step(ctx, "step.checking", "name", p.Name)

	var status state.Status
	err := s.Hold(ctx, p.Root, func() error {
		last, err := s.store.Status(p.Slug)
		if err != nil {
			return err
		}
		if !withDatabases && canShare(last, trigger, asked) {
			status = last
			return nil
		}
		outcome, err := s.run(ctx, p, trigger, withDatabases)
		status = outcome.Status
		return err
	})
	return status, err
}

// canShare reports whether a check that ended while the caller waited for the lock will do for it.
// A person shares any such check. An agent or the watcher has just seen a change, so it shares
// only one that began after it asked. A scheduled check is always made.
func canShare(last state.Status, trigger store.Trigger, asked time.Time) bool {
	meanwhile := func(t time.Time) bool { return t.After(asked) && !t.After(time.Now()) }
	if trigger == store.TriggerSchedule {
		return false
	}
	if trigger == store.TriggerPerson && meanwhile(last.CheckedAt) {
		return true
	}
	return meanwhile(last.StartedAt)
}

// Examine is a check that is never shared, and that also returns aoci's report. It is for index jobs.
func (s *Service) Examine(ctx context.Context, p store.Project) (state.Status, aoci.Governance, error) {
	var outcome Outcome
	err := s.Hold(ctx, p.Root, func() (err error) {
		outcome, err = s.run(ctx, p, store.TriggerAgent, false)
		return err
	})
	return outcome.Status, outcome.Report, err
}

// CheckHeld checks a project for a person, from inside Hold. It connects to no database.
func (s *Service) CheckHeld(ctx context.Context, p store.Project) (Outcome, error) {
	return s.run(ctx, p, store.TriggerPerson, false)
}

// Hold runs work while none of our other processes checks or repairs the repository.
func (s *Service) Hold(ctx context.Context, root string, work func() error) error {
	unlock, err := filelock.Lock(ctx, s.lockPath(root))
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// HoldIdle is Hold for a change that would disturb an index job. It refuses while one runs.
func (s *Service) HoldIdle(ctx context.Context, root string, work func() error) error {
	return s.Hold(ctx, root, func() error {
		if s.gate.Reserved(root) {
			return fault.New(fault.ProjectBusy)
		}
		return work()
	})
}

// Occupied reports whether any of our processes is checking or repairing the project right now.
func (s *Service) Occupied(p store.Project) bool { return filelock.Held(s.lockPath(p.Root)) }

func (s *Service) lockPath(root string) string {
	return s.store.LockPath(store.ProjectLock, index.Key(root))
}

// run is the one implementation of a check. The caller holds the project's lock.
func (s *Service) run(ctx context.Context, p store.Project, trigger store.Trigger, withDatabases bool) (Outcome, error) {
	last, err := s.store.Status(p.Slug)
	if err != nil {
		return Outcome{}, err
	}
	run := store.NewRun(p.Slug, store.RunCheck, trigger)
	limited, cancel := withAwakeTimeout(ctx, s.Timeout, time.After)
	defer cancel()
	found := s.examine(limited, p, examineOptions{
		background:    trigger != store.TriggerPerson,
		withDatabases: withDatabases,
		built:         wasBuilt(last),
	})
	found.verdict = s.unlessCommittedBare(limited, p.Root, found.verdict)
	found.landmarks = last.Landmarks
	// A folder that is no repository any more would answer for one further up.
	if found.state != state.Unreachable {
		found.landmarks = landmarksOf(limited, p.Root, found.landmarks)
	}
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if limited.Err() != nil && found.state == state.Unreachable {
		found.verdict = unreachable(fault.New("check_timed_out", "minutes", int(s.Timeout.Minutes())))
	}
	run.DurationMS = time.Since(run.StartedAt).Milliseconds()
	return s.record(p, run, found)
}

// withAwakeTimeout counts its time in short steps, so that a night's sleep uses up only one:
// Windows counts sleep, and a plain time-out would end a check the moment the machine woke.
func withAwakeTimeout(ctx context.Context, limit time.Duration, after func(time.Duration) <-chan time.Time) (context.Context, context.CancelFunc) {
	const steps = 40
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for range steps {
			select {
			case <-ctx.Done():
				return
			case <-after(limit / steps):
			}
		}
	}()
	return ctx, cancel
}
