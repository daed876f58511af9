package project

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	// A write takes seconds, so one that is still open after this was interrupted.
	busyPatience = 10 * time.Minute
	// The status holds this many paths of each kind; the run's evidence holds them all.
	pathsInStatus = 50
	nightsKept    = 30
)

// The slowest aoci needs under two minutes for 50,000 files on an idle machine.
var checkTimeout = 20 * time.Minute

// Check asks aoci for its verdict, and stores it with its evidence. A check that could not run
// is the state "unreachable", not an error. An interrupted one stores nothing.
//
// A person who asks while a check is running gets that check's answer. Other callers have just
// changed something, so they share only a check that began after they asked.
func (s *Service) Check(ctx context.Context, p store.Project, trigger store.Trigger) (status state.Status, err error) {
	asked := time.Now()
	withDatabases := (trigger == store.TriggerPerson || trigger == store.TriggerSchedule) && s.databases.HasSources(p)
	progress.Step(ctx, "step.checking", "name", p.Name)
	err = s.holding(ctx, p.Root, func() error {
		states, err := s.store.States.Read()
		if err != nil {
			return err
		}
		status = states.Of(p.Slug)
		meanwhile := func(t time.Time) bool { return t.After(asked) && !t.After(time.Now()) }
		shared := meanwhile(status.StartedAt) || trigger == store.TriggerPerson && meanwhile(status.CheckedAt)
		if shared && !withDatabases && trigger != store.TriggerSchedule {
			return nil
		}
		status, _, err = s.check(ctx, p, trigger, withDatabases)
		return err
	})
	return status, err
}

// check is the one implementation of a check. The caller holds the project's lock.
func (s *Service) check(ctx context.Context, p store.Project, trigger store.Trigger, withDatabases bool) (state.Status, Evidence, error) {
	run := store.NewRun(p.Slug, store.RunCheck, trigger)
	limited, cancel := withAwakeTimeout(ctx, checkTimeout, time.After)
	defer cancel()
	found := s.examine(limited, p, trigger != store.TriggerPerson, withDatabases)
	if err := ctx.Err(); err != nil {
		return state.Status{}, Evidence{}, err
	}
	if limited.Err() != nil && found.state == state.Unreachable {
		found.verdict = unreachable(fault.New("check_timed_out", "minutes", int(checkTimeout.Minutes())))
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

// examination is all that one check learned.
type examination struct {
	verdict
	circumstances
	program aoci.Program
	// governance is empty when aoci gave no report.
	governance       aoci.Governance
	databaseProblems map[string]*fault.Error
	uncommitted      bool
	stamp            string
}

func (s *Service) examine(ctx context.Context, p store.Project, background, withDatabases bool) examination {
	found := examination{circumstances: circumstances{disk: disk{p.Root}, settingUp: s.settingUp(p.Root)}}
	repo, err := s.aociIn(ctx, p.Root)
	if err == nil {
		// This also finds Git's own faults, which aoci reports without a cause.
		found.uncommitted, err = indexUncommitted(ctx, git.Repo{Root: p.Root})
	}
	if err = cmp.Or(err, found.disk.readable()); err != nil {
		found.verdict = unreachable(err)
		return found
	}
	if s.setupDiscarded(ctx, p.Root) {
		found.verdict = unfinished
		return found
	}
	if found.disk.configLost() {
		found.verdict = broken(fault.New("index_damaged"), state.ActionRestoreIndex)
		return found
	}
	found.program, repo.Background = repo.Program, background
	if withDatabases {
		if err := s.databases.Refresh(ctx, p); err != nil {
			slog.Warn("checking databases", "project", p.Slug, "error", err)
		}
	}
	found.tablesToReview, found.databaseProblems = s.databases.Verdict(p)
	found.databaseUnknown = len(found.databaseProblems) > 0

	found.stamp = found.disk.stamp()
	report, err := repo.Check(ctx)
	found.written = found.disk.stamp() != found.stamp
	if g := report.Governance; err == nil && g != nil {
		found.governance = *g
		found.aociTooOld = g.Has("scope_change_required") && !g.Has("baseline_missing") && hasUnknownSettings(ctx, repo)
	}
	found.verdict = judge(report, err, found.circumstances)
	return found
}

func (s *Service) record(p store.Project, run store.Run, found examination) (state.Status, Evidence, error) {
	states, err := s.store.States.Read()
	if err != nil {
		return state.Status{}, Evidence{}, err
	}
	g := &found.governance
	drift := driftOf(g, found.databaseUnknown)
	status := nextStatus(states.Of(p.Slug), run, found, drift, time.Now())
	run.State, run.Problem, run.AociVersion = status.State, status.Problem, found.program.Version
	run.Added, run.Changed, run.Removed = drift.AddedTotal, drift.ChangedTotal, drift.RemovedTotal
	run.Entries, run.Files, run.IndexHash = g.CodeEntryCount, g.CodeSourceCount, g.CompositeIdentity
	evidence := Evidence{
		Run: run, Root: p.Root, Aoci: found.program, Result: g.Result, Findings: findingCodes(g),
		Drift: drift, Tests: testsOf(g),
	}
	if found.sound() {
		if err := s.backUpIfUnchanged(found.disk, found.stamp); err != nil {
			slog.Warn("backing up the index", "project", p.Slug, "error", err)
		}
	}
	// A check that was asked for before a detach or a move says nothing about what has the slug now.
	projects, err := s.store.Projects.Read()
	if listed, _ := projects.BySlug(p.Slug); err != nil || listed.Root != p.Root {
		return status, evidence, err
	}
	// The status goes last: until it is stored, the run is still due.
	if err := s.saveEvidence(evidence); err != nil {
		return status, evidence, err
	}
	if err := s.store.AppendRun(run); err != nil {
		return status, evidence, err
	}
	return status, evidence, s.store.UpdateStatus(p.Slug, func(stored *state.Status) { *stored = status })
}

// sound reports whether the index and its baseline are worth keeping as they are.
func (e examination) sound() bool {
	return e.state.Intact() && e.next != state.ActionReviewScope && e.governance.CodeEntryCount > 0
}

func nextStatus(last state.Status, run store.Run, found examination, drift state.Drift, now time.Time) state.Status {
	g := found.governance
	status := state.Status{
		Drift: drift.Cut(pathsInStatus), Entries: g.CodeEntryCount, Files: g.CodeSourceCount,
		DatabaseReview:   found.tablesToReview[:min(pathsInStatus, len(found.tablesToReview))],
		DatabaseProblems: found.databaseProblems,
		IndexHash:        g.CompositeIdentity, Uncommitted: found.uncommitted && g.CodeEntryCount > 0,
		RunID: run.ID, StartedAt: run.StartedAt, CheckedAt: now, Since: now, ScheduledAt: last.ScheduledAt,
	}
	v := found.verdict
	if v.state == state.Busy {
		status.BusySince = now
		if !last.BusySince.IsZero() && last.IndexHash == status.IndexHash {
			status.BusySince = last.BusySince
		}
		if now.Sub(status.BusySince) >= busyPatience {
			v = broken(fault.New("write_interrupted"), state.ActionCopyPrompt)
		}
	}
	status.State, status.Summary, status.Problem, status.Next = v.state, v.summary, v.problem, v.next
	if status.State == last.State {
		status.Since = last.Since
	}
	if run.Trigger == store.TriggerSchedule {
		status.ScheduledAt = run.StartedAt
	}
	asked := run.Trigger == store.TriggerSchedule || run.Trigger == store.TriggerPerson
	status.Alarm = status.State.Alarm(asked, last.Alarm)
	status.Nights = withNight(last.Nights, now, status.State)
	return status
}

func withNight(nights map[string]state.State, now time.Time, verdict state.State) map[string]state.State {
	oldest := now.AddDate(0, 0, 1-nightsKept).Format(time.DateOnly)
	kept := map[string]state.State{}
	maps.Copy(kept, nights)
	maps.DeleteFunc(kept, func(day string, _ state.State) bool { return day < oldest })
	kept[now.Format(time.DateOnly)] = verdict
	return kept
}
