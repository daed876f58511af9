package rows

import (
	"context"
	"path/filepath"
)

// change carries out what decide plans for a file, and reports whatever stops it.
func (p *Pass) change(ctx context.Context, f *file, decide func(*file) plan) {
	if f.Problem != nil {
		p.fail(f, f.Problem)
	}
	if f.failed {
		return
	}
	pl := decide(f)
	if pl.writes() || !f.ledgerAfter(pl.owned).equal(f.recorded) {
		err := p.writer.hold(ctx, f, func() error {
			p.Changed()
			if f.Problem != nil {
				return f.Problem
			}
			pl = decide(f) // The file has just been read again.
			return p.write(f, pl)
		})
		if err != nil {
			p.fail(f, err)
			f.Read() // The file tells how far the write got.
			f.resolve()
			pl = plan{owned: f.owned}
		}
		p.fail(f, p.finish(f, pl.owned))
	}
	p.report(pl.problems...)
}

// write notes the coming change in the ledger, and then makes it.
func (p *Pass) write(f *file, pl plan) error {
	if !pl.writes() {
		return nil
	}
	next, err := f.File.Apply(pl.edit)
	if err != nil {
		return err
	}
	data := next.Bytes()
	stays := true
	origin := f.recorded.origin
	if len(f.File.Entries) == 0 && len(pl.edit.Add) > 0 {
		origin, err = f.describeOrigin()
		if err != nil {
			return err
		}
	} else if origin != nil && !pl.mend {
		// When the last row leaves, the file gets its first bytes back, or goes if we made it.
		if first, untouched := origin.Restore(data); untouched {
			data, stays = first, !origin.Created
		}
	}
	if err := p.record(f, f.ledgerDuring(pl.owned, origin)); err != nil {
		return err
	}
	if err := p.writer.replace(f, data, stays); err != nil {
		return err
	}
	if !stays {
		data = nil
	}
	f.Load(data, stays)
	return nil
}

func (f *file) describeOrigin() (*originRecord, error) {
	origin, err := f.File.Origin()
	record := &originRecord{Origin: origin, Created: !f.Exists, Made: topmostMissing(filepath.Dir(f.Path))}
	// An interrupted attempt may have made the folders already.
	if earlier := f.recorded.origin; earlier != nil && record.Created && record.Made == "" {
		record.Made = earlier.Made
	}
	return record, err
}

// finish records that our rows are now as owned says, with no write under way.
func (p *Pass) finish(f *file, owned map[string]ownedRow) error {
	if origin := f.recorded.origin; origin != nil && len(owned) == 0 {
		p.writer.removeEmpty(filepath.Dir(f.Path), origin.Made)
	}
	f.owned = owned
	p.Changed()
	return p.record(f, f.ledgerAfter(owned))
}

func (p *Pass) record(f *file, next ledger) error {
	if next.equal(f.recorded) {
		return nil
	}
	if err := p.writer.record(f, next); err != nil {
		return err
	}
	f.recorded = next
	return nil
}
