package history

import (
	"errors"
	"os"
	"strings"
	"time"

	"aocitray/backend/store"
)

const (
	day = 24 * time.Hour
	// Checks that follow edits are many and say little once a nightly one has followed.
	editRunsKept = 30 * day
	runsKept     = 400 * day
	evidenceKept = 90 * day
)

// Prune drops history and evidence that are past their retention.
func (s *Service) Prune(now time.Time) error {
	states, err := s.store.States.Read()
	if err != nil {
		return err
	}
	err = s.store.KeepRuns(func(run store.Run) bool {
		age := now.Sub(run.StartedAt)
		return age < editRunsKept || run.Trigger != store.TriggerEdits && age < runsKept
	})
	projects, _ := os.ReadDir(s.store.Path(store.EvidenceFolder))
	for _, project := range projects {
		slug := project.Name()
		files, _ := os.ReadDir(s.store.Path(store.EvidenceFolder, slug))
		for _, file := range files {
			id := strings.TrimSuffix(file.Name(), evidenceSuffix)
			if now.Sub(store.RunTime(id)) > evidenceKept && id != states.Of(slug).RunID {
				err = errors.Join(err, os.Remove(s.store.Path(store.EvidenceFolder, slug, file.Name())))
			}
		}
	}
	return err
}
