package history

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"aocitray/backend/store"
)

// How long things are kept, in days on which we did any work. Counted so, a clock that jumps
// years ahead ages them by one day.
const (
	// Checks that follow edits are many and say little once a nightly one has followed.
	editRunsKept = 30
	runsKept     = 400
	evidenceKept = 90
)

// workDays has the start of each day that has a run, newest first.
type workDays []time.Time

// expired reports whether more than that many days of work have begun since the moment.
func (days workDays) expired(at time.Time, kept int) bool {
	return len(days) > kept && at.Before(days[kept])
}

// workDaysUntil leaves out the days that a wrong clock has put in the future.
func (s *Service) workDaysUntil(now time.Time) (workDays, error) {
	seen := map[time.Time]bool{}
	err := s.store.EachRun(func(run store.Run) {
		if !run.StartedAt.After(now) {
			seen[run.StartedAt.UTC().Truncate(24*time.Hour)] = true
		}
	})
	return slices.SortedFunc(maps.Keys(seen), func(a, b time.Time) int { return b.Compare(a) }), err
}

// Prune drops history and evidence that are past their retention.
func (s *Service) Prune(now time.Time) error {
	states, err := s.store.States.Read()
	if err != nil {
		return err
	}
	days, err := s.workDaysUntil(now)
	if err != nil {
		return err
	}
	err = s.store.KeepRuns(func(run store.Run) bool {
		if run.Trigger == store.TriggerEdits {
			return !days.expired(run.StartedAt, editRunsKept)
		}
		return !days.expired(run.StartedAt, runsKept)
	})
	projects, _ := os.ReadDir(s.store.Path(store.EvidenceFolder))
	for _, project := range projects {
		slug := project.Name()
		files, _ := os.ReadDir(s.store.Path(store.EvidenceFolder, slug))
		for _, file := range files {
			id := strings.TrimSuffix(file.Name(), evidenceSuffix)
			if days.expired(store.RunTime(id), evidenceKept) && id != states.Of(slug).RunID {
				err = errors.Join(err, os.Remove(s.store.Path(store.EvidenceFolder, slug, file.Name())))
			}
		}
	}
	return err
}
