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
	"aocitray/backend/swap"
)

// journal is a switch that has begun: the record as it will be, and the file to replace on the way.
type journal struct {
	Next     Installed  `json:"next"`
	Previous *kept      `json:"previous,omitempty"`
	Swap     *swap.File `json:"swap,omitempty"`
}

// Rollback brings the previous program back. The one it replaces becomes the previous one.
func (m *Manager) Rollback(ctx context.Context) (Installed, error) {
	return m.alone(ctx, func(record, string) error {
		return m.settled(ctx, func(r record) error {
			previous := r.Previous
			if previous == nil || !digest.Matches(previous.File, previous.SHA256) {
				return fault.New("aoci_no_previous")
			}
			progress.Step(ctx, "progress.aoci_place", "path", previous.Path)
			if previous.File == previous.Path {
				return m.switchTo(ctx, r, previous.Installed, nil)
			}
			if _, err := m.intact(r, false); fault.Code(err) == "aoci_replaced" {
				return err
			}
			// Asking to leave the current program is consent to move it, whoever installed it.
			return m.place(ctx, r, previous.Installed, previous.File, r.Current != nil && r.Current.Path == previous.Path)
		})
	})
}

// Tidy settles a switch that a crash cut short, and removes old programs that were still running at the last one.
func (m *Manager) Tidy(ctx context.Context) error {
	return m.settled(ctx, func(r record) error {
		m.sweep(r)
		return nil
	})
}

// settled runs use while no switch is under way, after completing or undoing one that a crash left.
func (m *Manager) settled(ctx context.Context, use func(record) error) error {
	unlock, err := filelock.Lock(ctx, m.store.LockPath("aoci-switch"))
	if err != nil {
		return err
	}
	defer unlock()
	r, err := m.record.Read()
	if err == nil && r.Pending != nil {
		failure := m.finish(ctx, *r.Pending)
		slog.Info("found an interrupted switch of aoci", "failure", fault.Code(failure))
		if r, err = m.record.Read(); err == nil && r.Pending != nil {
			err = failure
		}
	}
	if err != nil {
		return err
	}
	return use(r)
}

// switchTo makes next the current program. file is nil when next is in its place already.
func (m *Manager) switchTo(ctx context.Context, r record, next Installed, file *swap.File) error {
	plan := journal{Next: next, Previous: r.Previous, Swap: file}
	// A repair has no good program to keep, so the earlier one stays the one to go back to.
	if current := r.Current; current != nil && (current.SHA256 != next.SHA256 || current.Path != next.Path) &&
		digest.Matches(current.Path, current.SHA256) {
		plan.Previous = &kept{Installed: *current, File: current.Path}
	}
	if plan.Previous != nil && file != nil && plan.Previous.File == file.Target {
		plan.Previous = &kept{Installed: plan.Previous.Installed, File: file.Aside}
	}
	if plan.Previous != nil && plan.Previous.Program == next.Program {
		plan.Previous = nil
	}
	if err := m.record.Update(func(r *record) error { r.Pending = &plan; return nil }); err != nil {
		if file != nil {
			_ = file.Undo()
		}
		return err
	}
	return m.finish(ctx, plan)
}

// finish completes a journalled switch or, failing that, undoes it. Cancelling does not leave it half done.
func (m *Manager) finish(ctx context.Context, plan journal) error {
	err := m.complete(context.WithoutCancel(ctx), plan)
	if err != nil {
		if plan.Swap != nil {
			if undoErr := plan.Swap.Undo(); undoErr != nil {
				return errors.Join(err, undoErr)
			}
		}
		err = errors.Join(err, m.record.Update(func(r *record) error { r.Pending = nil; return nil }))
	}
	if r, readErr := m.record.Read(); readErr == nil && r.Pending == nil {
		m.sweep(r)
	}
	return err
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
	if err := answers(ctx, plan.Next.Program); err != nil {
		return err
	}
	return m.record.Update(func(r *record) error {
		*r = record{Current: &plan.Next, Previous: plan.Previous, Stamp: stampOf(info)}
		return nil
	})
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
