package release

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/progress"
	"aocitray/backend/store"
	"aocitray/backend/swap"
)

// journal is a switch that has begun: the record as it will be, and the file to replace on the way.
type journal struct {
	Next     Installed         `json:"next"`
	Previous *kept             `json:"previous,omitempty"`
	Swap     *swap.Replacement `json:"swap,omitempty"`
}

// Rollback brings the previous program back. The one it replaces becomes the previous one.
func (m *Manager) Rollback(ctx context.Context) (Installed, error) {
	return m.withInstallLock(ctx, func(record, string) error {
		return m.withSwitchLock(ctx, func(r record) error {
			previous := r.Previous
			if previous == nil || !digest.Matches(previous.File, previous.SHA256) {
				return fault.New("aoci_no_previous")
			}
			progress.Step(ctx, "progress.aoci_place", "path", previous.Path)
			if previous.File == previous.Path {
				return m.switchTo(ctx, r, previous.Installed, nil)
			}
			_, err := m.verify(r, toRun)
			if fault.Code(err) == fault.AociReplaced {
				return err
			}
			// Asking to leave the current program is consent to move it, whoever installed it.
			replaceForeign := r.Current != nil && r.Current.Path == previous.Path
			return m.place(ctx, r, previous.Installed, previous.File, replaceForeign)
		})
	})
}

// Tidy finishes a switch that a crash cut short, and removes old programs that were still running at the last one.
func (m *Manager) Tidy(ctx context.Context) error {
	return m.withSwitchLock(ctx, func(r record) error {
		m.sweep(r)
		return nil
	})
}

// withSwitchLock runs use while no switch is under way, after completing or undoing one that a crash left.
func (m *Manager) withSwitchLock(ctx context.Context, use func(record) error) error {
	unlock, err := filelock.Lock(ctx, m.store.LockPath(store.AociSwitchLock))
	if err != nil {
		return err
	}
	defer unlock()
	r, err := m.record.Read()
	if err != nil {
		return err
	}
	if r.Pending == nil {
		return use(r)
	}
	failure := m.finish(ctx, *r.Pending)
	slog.Info("found an interrupted switch of aoci", "failure", fault.Code(failure))
	r, err = m.record.Read()
	if err != nil {
		return err
	}
	if r.Pending != nil { // It could be neither completed nor undone.
		return failure
	}
	return use(r)
}

// switchTo makes next the current program. file is nil when next is in its place already.
func (m *Manager) switchTo(ctx context.Context, r record, next Installed, file *swap.Replacement) error {
	plan := journal{Next: next, Previous: r.previousAfter(next, file), Swap: file}
	if err := m.setPending(&plan); err != nil {
		if file != nil {
			_ = file.Undo()
		}
		return err
	}
	return m.finish(ctx, plan)
}

// previousAfter is the program that a rollback would bring back after a switch to next, or nil.
func (r record) previousAfter(next Installed, file *swap.Replacement) *kept {
	previous := r.Previous
	if r.Current != nil {
		differs := r.Current.SHA256 != next.SHA256 || r.Current.Path != next.Path
		// A repair has no good program to keep, so the earlier one stays the one to go back to.
		if differs && digest.Matches(r.Current.Path, r.Current.SHA256) {
			previous = &kept{Installed: *r.Current, File: r.Current.Path}
		}
	}
	if previous == nil || previous.Program == next.Program {
		return nil
	}
	if file != nil && previous.File == file.Target {
		return &kept{Installed: previous.Installed, File: file.Aside}
	}
	return previous
}

func (m *Manager) setPending(plan *journal) error {
	return m.record.Update(func(r *record) { r.Pending = plan })
}

// finish completes a journalled switch or, failing that, undoes it. Cancelling does not leave it half done.
func (m *Manager) finish(ctx context.Context, plan journal) error {
	failure := m.complete(context.WithoutCancel(ctx), plan)
	if failure != nil {
		failure = errors.Join(failure, m.undo(plan))
	}
	r, err := m.record.Read()
	if err == nil && r.Pending == nil {
		m.sweep(r)
	}
	return failure
}

// undo keeps the journal if the old program cannot be put back, so that the next caller tries again.
func (m *Manager) undo(plan journal) error {
	if plan.Swap != nil {
		if err := plan.Swap.Undo(); err != nil {
			return err
		}
	}
	return m.setPending(nil)
}

func (m *Manager) complete(ctx context.Context, plan journal) error {
	if plan.Swap != nil {
		if err := plan.Swap.Commit(); err != nil {
			return err
		}
	}
	info, err := os.Stat(plan.Next.Path)
	if err != nil {
		return fault.Wrap(err, "program_altered", "path", plan.Next.Path)
	}
	if err := confirmInPlace(ctx, plan.Next.Program); err != nil {
		return err
	}
	return m.record.Update(func(r *record) { *r = record{Current: &plan.Next, Previous: plan.Previous, Stamp: stampOf(info)} })
}

// sweep removes old programs, but for the one to go back to.
func (m *Manager) sweep(r record) {
	var keep []string
	if r.Previous != nil {
		keep = append(keep, r.Previous.File)
	}
	placed, _ := m.placements()
	for _, p := range placed {
		swap.Sweep(p.target, keep...)
	}
}
