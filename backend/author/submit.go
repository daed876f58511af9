package author

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/platform/digest"
	"aocitray/backend/store"
)

// After this many single entries in a row fail for no reason of their own, the fault is not theirs.
const mostBlindFailures = 20

// submitter hands drafts to aoci, through one session of the gate.
type submitter struct {
	job  *job
	work *work
	// session is opened for the first write.
	session *index.Session
	// blindFailures counts the entries since the last success that aoci refused without naming them.
	blindFailures int
}

// ready makes sure, before each write, that the job may still write and has a session.
func (s *submitter) ready(ctx context.Context) error {
	err := s.job.mayWrite(ctx)
	if err == nil && s.session == nil {
		s.session, err = s.job.Gate.Open(ctx, s.job.project.Root)
	}
	return err
}

func (s *submitter) call(ctx context.Context, tool string, arguments any) (index.Answer, error) {
	if err := s.ready(ctx); err != nil {
		return index.Answer{}, err
	}
	return s.session.Call(ctx, tool, arguments)
}

func (s *submitter) close() {
	if s.session != nil {
		s.session.Close()
	}
}

// submitFiles submits the files' drafts. aoci's refusals are saved in the memory.
//
// Each entry is bound to its file's hash and not to one of aoci's batches. Those come in path
// order and are taken whole, so one refused file would hold up every file after it.
func (s *submitter) submitFiles(ctx context.Context, subjects []*subject) error {
	for some := range slices.Chunk(subjects, aoci.MostEntriesInAnUpdate) {
		if err := s.submitTogether(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

func (s *submitter) submitTogether(ctx context.Context, subjects []*subject) error {
	// A file that was edited meanwhile is left to the next check. Its draft serves if the edit is undone.
	subjects = slices.DeleteFunc(slices.Clone(subjects), s.wasEdited)
	if len(subjects) == 0 {
		return nil
	}
	var update aoci.EntryUpdate
	for _, file := range subjects {
		update.Entries = append(update.Entries, aoci.NewEntry{Path: file.path, SHA256: file.hash, Text: file.draft.Entry})
	}
	outcome, err := s.send(ctx, update, subjects)
	switch {
	case err != nil || outcome.Applied:
		return err
	case outcome.Problem == nil:
		// aoci named the entries that it refuses, so the others can go in without them.
		return s.submitTogether(ctx, slices.DeleteFunc(subjects, s.isRefused))
	case slices.ContainsFunc(subjects, s.wasEdited):
		return s.submitTogether(ctx, subjects)
	case outcome.Conflict || s.blindFailures >= mostBlindFailures:
		return outcome.Problem
	case len(subjects) == 1:
		s.blindFailures++
		s.job.giveUp(leaveOut(subjects[0].path, fault.Wrap(errors.New(fault.From(outcome.Problem).Detail), "job_entry_refused")))
		return nil
	}
	// aoci did not say whose fault it is, and halving finds out.
	half := len(subjects) / 2
	if err := s.submitTogether(ctx, subjects[:half]); err != nil {
		return err
	}
	return s.submitTogether(ctx, subjects[half:])
}

func (s *submitter) wasEdited(file *subject) bool {
	return !digest.Matches(index.At(s.work.root).Path(file.path), file.hash)
}

func (s *submitter) isRefused(of *subject) bool {
	return of.draft.RefusedBy == s.work.program.Version
}

// send makes one update, whose entries are the subjects' in the same order, and notes how it went.
func (s *submitter) send(ctx context.Context, update aoci.EntryUpdate, subjects []*subject) (aoci.UpdateOutcome, error) {
	answer, err := s.call(ctx, aoci.UpdateTool, update)
	if err != nil {
		return aoci.UpdateOutcome{}, err
	}
	outcome := aoci.ParseOutcome(answer.Text, len(subjects))
	if outcome.Conflict {
		answer, err = s.call(ctx, aoci.UpdateTool, update.AsNew())
		if err != nil {
			return aoci.UpdateOutcome{}, err
		}
		outcome = aoci.ParseOutcome(answer.Text, len(subjects))
	}
	if outcome.Applied {
		s.blindFailures = 0
		s.countTaken(ctx, subjects)
		return outcome, s.logTaken(subjects)
	}
	var refused []memory.Record
	for position, reason := range outcome.Refused {
		one := &subjects[position].draft
		one.Path = subjects[position].path // It may have been written in another folder.
		one.Refusals++
		one.Reason, one.RefusedBy = cmp.Or(reason, "No reason was given."), s.work.program.Version
		refused = append(refused, *one)
	}
	return outcome, s.work.memory.Save(refused...)
}

func (s *submitter) countTaken(ctx context.Context, subjects []*subject) {
	reused := 0
	for _, one := range subjects {
		s.job.submitted[one.path] = one.hash
		if !s.job.tally.hasDrafted(one.path) {
			reused++
		}
	}
	s.job.tally.change(func(run *store.Run) {
		run.Written += len(subjects)
		run.Reused += reused
	})
	s.job.post(ctx)
}

// logTaken logs entries as aoci has stored them, and makes sure that the memory has them in force.
func (s *submitter) logTaken(subjects []*subject) error {
	stored, err := entriesByPath(s.work.root)
	if err != nil {
		return err
	}
	var changes []loggedChange
	var nowInForce []memory.Record
	for _, one := range subjects {
		entry := cmp.Or(stored[one.path], one.draft.Entry)
		change := loggedChange{EntryChange: EntryChange{Path: one.path, Old: one.indexed, New: entry, Reused: !s.job.tally.hasDrafted(one.path)}}
		if one.indexed != "" && s.work.baseline[one.path].Content() == one.content {
			change.OldContent = one.content
		}
		changes = append(changes, change)
		// The memory passes over a rewrite's draft, and over one that an earlier aoci refused.
		if one.rewriteKey != "" || one.draft.Reason != "" {
			nowInForce = append(nowInForce, memory.Record{
				Path: one.path, Content: one.content, Entry: entry,
				Model: one.draft.Model, Shape: shapeOf(one.text), Absent: s.work.absentNames(entry), Diffs: one.draft.Diffs,
			})
		}
	}
	return errors.Join(s.work.memory.Save(nowInForce...), s.job.log(changes...))
}

// nextTables asks aoci for the batch of tables that it takes next.
func (s *submitter) nextTables(ctx context.Context) (aoci.Batch, error) {
	answer, err := s.call(ctx, aoci.MaintainTool, map[string]string{"scope": "database"})
	if err != nil {
		return aoci.Batch{}, err
	}
	return aoci.ParseBatch(answer.Text)
}

// submitTables submits drafts until aoci hands out a batch that they do not complete.
// aoci takes a new table's entry in no other way.
func (s *submitter) submitTables(ctx context.Context, drafted []*subject) error {
	for len(drafted) > 0 {
		batch, err := s.nextTables(ctx)
		if err != nil || len(batch.Tables) == 0 {
			return err
		}
		update := aoci.EntryUpdate{TablesID: batch.TablesID}
		var subjects []*subject
		for _, table := range batch.Tables {
			i := slices.IndexFunc(drafted, func(d *subject) bool { return d.path == table.Ref && d.hash == table.Evidence })
			if i < 0 {
				return nil
			}
			subjects = append(subjects, drafted[i])
			update.Entries = append(update.Entries, aoci.NewEntry{Table: table.Ref, CandidateID: table.ID, Text: drafted[i].draft.Entry})
			drafted = slices.Delete(slices.Clone(drafted), i, i+1)
		}
		outcome, err := s.send(ctx, update, subjects)
		if err != nil || !outcome.Applied {
			return cmp.Or(err, outcome.Problem)
		}
	}
	return nil
}

// removeGone drops the entries of deleted files and dropped tables. The check has backed them up.
func (s *submitter) removeGone(ctx context.Context) error {
	for _, name := range s.work.gone {
		if s.job.hasGivenUp(name) {
			continue
		}
		if err := s.ready(ctx); err != nil {
			return err
		}
		err := s.session.RemoveEntry(ctx, name)
		if fault.Code(err) == fault.AociRefused {
			cause := fault.Wrap(errors.New(fault.From(err).Detail), "job_removal_refused")
			s.job.giveUp(store.Obstacle{Path: name, Cause: cause, Cure: store.CureUpgradeAoci})
			continue
		}
		if err != nil {
			return err
		}
		s.job.tally.change(func(run *store.Run) { run.Removed++ })
		if err := s.job.log(loggedChange{EntryChange: EntryChange{Path: name, Old: s.work.entries[name]}}); err != nil {
			return err
		}
	}
	return nil
}
