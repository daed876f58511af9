package rows

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// Pass is one run over DSH's files.
type Pass struct {
	*Picture
	writer writer
	// withdrawing is true when the rows that stay must work without us.
	withdrawing bool
	// carried is the env of an adopted row, by the id of the row that takes its place.
	carried  map[string]patch.Map
	problems []*fault.Error
	// waiting is true when rows of ours lie in a home that is out of reach.
	waiting bool
}

// Edit runs one pass at a time across all our processes, and lists what it could not do.
// The projects are read under the lock, so the last pass always sees the last change.
func Edit(ctx context.Context, programs Programs, run func(*Pass) error) ([]*fault.Error, error) {
	unlock, err := filelock.Lock(ctx, programs.Store.LockPath(store.DSHLock))
	if err != nil {
		return nil, err
	}
	defer unlock()
	pic, err := Look(programs)
	if err != nil {
		return nil, err
	}
	p := &Pass{Picture: pic, writer: disk{programs.Store}}
	err = run(p)
	p.noteWhetherFinished(err)
	return p.problems, err
}

func unfinishedMark(s *store.Store) string { return s.Path(store.DSHMarksFolder, "unfinished") }

// Unfinished reports whether the last pass left something that a later one might be able to do.
func Unfinished(s *store.Store) bool { return paths.Exists(unfinishedMark(s)) }

func (p *Pass) noteWhetherFinished(err error) {
	// Trying again cannot help with what was left because the person edited it.
	mayPass := func(problem *fault.Error) bool {
		return problem.Code != fault.DSHRowKept && problem.Code != fault.DSHSkillKept
	}
	interrupted := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	switch {
	case interrupted || p.waiting || slices.ContainsFunc(p.problems, mayPass):
		// If this fails too, the person has the problems, and our next start syncs anyway.
		_ = atomicfile.Write(unfinishedMark(p.Store), nil, 0o600)
	case err == nil:
		_ = os.Remove(unfinishedMark(p.Store))
	}
}

// Sync makes every patch file, the skill and the bridge match the projects and the settings.
func (p *Pass) Sync(ctx context.Context) error {
	p.report(p.assign()...)
	// Skills go before the rows, so that a home that we made is empty when its patch file goes.
	p.removeSkillsExcept(p.skillsWhere((*file).wants))
	p.installBridge()
	if err := p.syncRows(ctx); err != nil {
		return err
	}
	p.installSkills()
	p.removeBridge()
	for _, l := range p.Layers {
		p.fail(p.file(l), p.handOver(p.file(l)))
	}
	p.forgetKeptRows()
	p.CopyGoodFiles()
	return nil
}

// syncRows takes rows out of all files before it puts any in, so that no id is in two at any moment.
func (p *Pass) syncRows(ctx context.Context) error {
	p.reclaim()
	for _, decide := range []func(*file) plan{p.retire, p.place} {
		for _, l := range slices.Clone(p.Layers) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if f := p.file(l); len(f.wanted) > 0 || len(f.owned) > 0 || !f.recorded.equal(ledger{}) {
				p.change(ctx, f, decide)
			}
		}
	}
	return ctx.Err()
}

// Withdraw removes every row and file of ours. With keepDirect it leaves each connected project a
// direct row, which works without us and is the person's from then on.
func (p *Pass) Withdraw(ctx context.Context, keepDirect bool) error {
	p.withdrawing = true
	p.Settings.Bridge = false
	if !keepDirect {
		p.Projects = nil
		p.takeBackKeptRows()
	}
	for i := range p.Projects {
		p.Projects[i].Entry = store.EntryDirect
	}
	return p.Sync(ctx)
}

// reclaim takes back a shared or bridge row that has no record but names this data folder as only
// we do: changes.json was lost, or the row was copied to another layer.
func (p *Pass) reclaim() {
	for _, s := range p.Stacks(p.Chosen()) {
		for _, r := range slices.Concat(s.WithID(SharedID), s.WithID(BridgeID)) {
			if p.Ours(r) || !r.Removable() || !p.namesUs(r) {
				continue
			}
			f := p.file(r.Layer)
			f.owned[r.ID] = ownedRow{base: restrict(r.Written, p.Render(r.ID, store.Project{}, r.Layer))}
			p.fail(f, p.record(f, f.ledgerAfter(f.owned)))
		}
	}
}

// namesUs reports whether a row leads to this data folder.
func (p *Pass) namesUs(r *discover.Plugin) bool {
	if r.ID == BridgeID {
		return r.Module() == fileURL(p.BridgePath())
	}
	return r.Config("env", OriginVariable) != "" && r.Config("env", HomeVariable) == p.DataDir()
}

// report notes each problem once.
func (p *Pass) report(problems ...*fault.Error) {
	for _, problem := range problems {
		same := func(other *fault.Error) bool {
			return other.Code == problem.Code && maps.Equal(other.Args, problem.Args)
		}
		if problem != nil && !slices.ContainsFunc(p.problems, same) {
			p.problems = append(p.problems, problem)
		}
	}
}

// fail reports an error about a file, which this pass then leaves alone.
func (p *Pass) fail(f *file, err error) {
	if err != nil {
		f.failed = true
		p.report(discover.FileFault(f.Path, err))
	}
}
