package diagnose

import (
	"cmp"
	"context"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Repair carries out the remedy of one connection as it stands now. The caller then syncs.
func Repair(ctx context.Context, pass *rows.Pass, trials *Trials, slug, home, profile string) error {
	project, err := pass.Project(slug)
	if err != nil {
		return err
	}
	all := Inspect(pass.Picture, trials).Connections(*project)
	i := slices.IndexFunc(all, func(c Connection) bool { return c.Home == home && c.Profile == profile })
	if i < 0 {
		return fault.New("dsh_profile_unknown", "profile", cmp.Or(profile, home))
	}
	c, stack := all[i], pass.Stack(home, profile)
	switch c.Remedy {
	case RemedyWrite, RemedyRetry: // The sync does it.
	case RemedyOpenFile:
		return c.Problem
	case RemedyInstallAoci:
		return fault.New("dsh_needs_aoci")
	case RemedyAdopt:
		return pass.Adopt(ctx, slug)
	case RemedySwitch:
		if project.Entry == store.EntryDirect {
			return pass.SetEntry(project, store.EntryShared)
		}
		return pass.SetEntry(project, store.EntryDirect)
	case RemedyRestore:
		pass.Restore(ctx, pass.LayerAt(c.File))
	case RemedyMend:
		pass.Mend(ctx, pass.LayerAt(c.File))
	case RemedyReset:
		reset(ctx, pass, stack, c)
	}
	return nil
}

// reset undoes no more of what was done to our row than its state calls for.
func reset(ctx context.Context, pass *rows.Pass, stack *discover.Stack, c Connection) {
	if c.State == Disabled {
		pass.Enable(ctx, stack, c.row)
		return
	}
	if c.State == Overridden {
		pass.RemoveOverrides(ctx, stack, c.row)
		return
	}
	pass.Reset(ctx, stack, c.row)
}
