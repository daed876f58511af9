package author

import (
	"cmp"
	"context"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// pass does the work that one check found: removals, then files, then tables, which aoci hands
// out only when nothing else is in the way.
func (j *job) pass(ctx context.Context, w *work) error {
	s := &submitter{job: j, work: w}
	defer s.close()

	// A moved file's old entry must go before the same line comes back: see tellCopiesApart.
	removing := s.removeGone(ctx)
	writing := j.writeAndSubmit(ctx, w, opening(w.rules), w.files, s.submitFiles)
	if err := cmp.Or(writing, removing); err != nil || len(w.tables) == 0 {
		return err
	}
	if err := j.Databases.JoinTables(ctx, j.project); err != nil {
		return err
	}
	batch, err := s.nextTables(ctx)
	if err != nil || len(batch.Tables) == 0 {
		return err
	}
	batch.Rules.Locale = w.rules.Locale
	return j.writeAndSubmit(ctx, w, opening(batch.Rules), w.tables, s.submitTables)
}

// writeAndSubmit goes round until each subject is in the index, or has had its tries.
func (j *job) writeAndSubmit(ctx context.Context, w *work, opening string, subjects []*subject, submit func(context.Context, []*subject) error) error {
	for {
		writing := j.draft(ctx, w, opening, j.remaining(w, subjects).unwritten)
		// When the quota runs out half-way, what was written still goes into the index.
		submitting := submit(ctx, j.remaining(w, subjects).drafted)
		if err := cmp.Or(writing, submitting); err != nil {
			return err
		}
		if len(j.remaining(w, subjects).unwritten) == 0 {
			return nil
		}
	}
}

// remaining is the triage of the subjects that this job has neither submitted nor given up.
func (j *job) remaining(w *work, subjects []*subject) triaged {
	open := slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool {
		return j.hasSubmitted(s) || j.hasGivenUp(s.path)
	})
	return w.triage(open, j.consent.Choice.Model)
}

func (j *job) hasSubmitted(s *subject) bool { return j.submitted[s.path] == s.hash }

func (j *job) giveUp(obstacle store.Obstacle) { j.givenUp[obstacle.Path] = obstacle }

func (j *job) hasGivenUp(path string) bool {
	_, givenUp := j.givenUp[path]
	return givenUp
}

// leftOver lists what a check still wants and this job cannot give.
func (j *job) leftOver(w *work) []store.Obstacle {
	obstacles := w.obstacles(j.consent.Choice.Model)
	for _, s := range w.subjects() {
		if j.hasGivenUp(s.path) {
			obstacles = append(obstacles, j.givenUp[s.path])
		} else if j.hasSubmitted(s) {
			obstacles = append(obstacles, upgradeOrLeaveOut(s.path, fault.New("job_entry_not_kept"), w.program))
		}
	}
	for _, name := range w.gone {
		if j.hasGivenUp(name) {
			obstacles = append(obstacles, j.givenUp[name])
		}
	}
	return obstacles
}

// hasMoreToDo reports whether another pass has anything to write, submit or remove.
func (j *job) hasMoreToDo(w *work) bool {
	open := j.remaining(w, w.subjects())
	removable := slices.DeleteFunc(slices.Clone(w.gone), j.hasGivenUp)
	return len(open.unwritten)+len(open.drafted)+len(removable) > 0
}
