package check

import (
	"log/slog"
	"maps"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/project/history"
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

func (s *Service) record(p store.Project, run store.Run, found examination) (Outcome, error) {
	last, err := s.store.Status(p.Slug)
	if err != nil {
		return Outcome{}, err
	}
	status := nextStatus(last, run, found, time.Now())
	evidence := history.Evidence{
		Run:      withResult(run, status, found.program),
		Root:     p.Root,
		Aoci:     found.program,
		Result:   found.report.Result,
		Findings: found.findingCodes(),
		Drift:    found.drift(),
		Tests:    found.tests(),
	}
	outcome := Outcome{Status: status, Report: found.report, Evidence: evidence}

	if err := s.backUp(p, found); err != nil {
		slog.Warn("backing up the index", "project", p.Slug, "error", err)
	}
	// The project may have been detached or moved since this check was asked for. Its slug may even be another's.
	projects, err := s.store.Projects.Read()
	if err != nil {
		return outcome, err
	}
	listed, _ := projects.BySlug(p.Slug)
	if listed.Root != p.Root {
		return outcome, nil
	}
	// The status goes last: until it is stored, the run is still due.
	if err := s.history.Add(outcome.Evidence); err != nil {
		return outcome, err
	}
	return outcome, s.store.UpdateStatus(p.Slug, func(stored *state.Status) { *stored = status })
}

// withResult completes a check's line of history.
func withResult(run store.Run, status state.Status, program aoci.Program) store.Run {
	run.State, run.Problem = status.State, status.Problem
	run.Added, run.Changed, run.Removed = status.Drift.AddedTotal, status.Drift.ChangedTotal, status.Drift.RemovedTotal
	run.Entries, run.Files = status.Entries, status.Files
	run.IndexHash = status.IndexHash
	run.AociVersion = program.Version
	return run
}

// backUp keeps an index that aoci found sound, provided that it has not been written since.
func (s *Service) backUp(p store.Project, found examination) error {
	sound := found.state.Intact() && found.next != state.ActionReviewScope
	if !sound || found.report.CodeEntryCount == 0 {
		return nil
	}
	version, err := found.files.Version()
	if err != nil || found.files.Stamp() != found.stamp {
		return err
	}
	return s.gate.Backups(p.Root).Put(version)
}

// nextStatus joins what a check found with what must be carried over from the one before.
func nextStatus(last state.Status, run store.Run, found examination, now time.Time) state.Status {
	status := state.Status{
		Drift:            found.drift().Cut(pathsInStatus),
		Entries:          found.report.CodeEntryCount,
		Files:            found.coverage.files,
		DatabaseReview:   found.tablesToReview[:min(pathsInStatus, len(found.tablesToReview))],
		DatabaseProblems: found.databaseProblems,
		IndexHash:        found.report.CompositeIdentity,
		Uncommitted:      found.uncommitted && worthSaving(found.files, found.report.CodeEntryCount),
		Landmarks:        found.landmarks,
		RunID:            run.ID,
		StartedAt:        run.StartedAt,
		CheckedAt:        now,
		Since:            now,
		ScheduledAt:      last.ScheduledAt,
	}
	v := found.verdict
	if v.state == state.Busy {
		status.BusySince = now
		sameWrite := !last.BusySince.IsZero() && last.IndexHash == status.IndexHash
		if sameWrite && last.BusySince.Before(now) {
			status.BusySince = last.BusySince
		}
		if now.Sub(status.BusySince) >= busyPatience {
			v = interrupted()
		}
	}
	status.State, status.Summary, status.Problem, status.Next = v.state, v.summary, v.problem, v.next
	stillBuilt := wasBuilt(last) && status.State != state.NeedsIndex
	status.Built = stillBuilt || wasBuilt(status)
	if status.State == last.State && last.Since.Before(now) {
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

// wasBuilt reports whether a status shows a finished first build. Only such an index is ever
// aligned or drifted.
func wasBuilt(status state.Status) bool {
	return status.Built || status.State == state.Aligned || status.State == state.Drifted
}

// withNight adds today's verdict to the latest few. They are counted, and not dated, so that a clock
// that is far ahead drops only one. Days from such a clock go once it has been corrected.
func withNight(nights map[string]state.State, now time.Time, verdict state.State) map[string]state.State {
	today := now.Format(time.DateOnly)
	kept := map[string]state.State{today: verdict}
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(nights))) {
		if day < today && len(kept) < nightsKept {
			kept[day] = nights[day]
		}
	}
	return kept
}
