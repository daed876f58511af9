package dsh

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
)

const (
	maxAttempts = 10
	// Besides the oldest, which is the file as we first found it.
	recentBackups = 10
)

var errChanged = errors.New("the file changed meanwhile")

// change carries out what decide plans for a file, and reports whatever stops it.
func (p *pass) change(ctx context.Context, l *layer, decide func(*layer) plan) {
	if p.failed[l] {
		return
	}
	if l.problem != nil {
		p.fail(l, l.problem)
		return
	}
	pl := decide(l)
	if pl.writes() || !l.settled(pl.owned).equal(l.recorded) {
		var err error
		if pl, err = p.carryOut(ctx, l, decide); err != nil {
			// The file tells how far the write got.
			l.read()
			pl = plan{owned: l.owned}
		}
		p.fail(l, err)
		p.fail(l, p.settle(l, pl.owned))
	}
	for _, problem := range pl.problems {
		p.report(problem)
	}
}

// carryOut decides afresh under DSH's lock, and again whenever a writer that takes no lock comes between.
func (p *pass) carryOut(ctx context.Context, l *layer, decide func(*layer) plan) (plan, error) {
	if p.rehearsal != nil {
		pl := decide(l)
		return pl, p.write(l, pl)
	}
	unlock, err := lockProfile(ctx, filepath.Dir(l.path))
	if err != nil {
		return plan{}, err
	}
	defer unlock()
	atomicfile.RemoveDrafts(l.path)
	for range maxAttempts {
		l.read()
		p.changed()
		if l.problem != nil {
			return plan{}, l.problem
		}
		pl := decide(l)
		if err := p.write(l, pl); !errors.Is(err, errChanged) {
			return pl, err
		}
	}
	return plan{}, fault.New("file_locked", "path", l.path)
}

func (p *pass) write(l *layer, pl plan) error {
	if !pl.writes() {
		return nil
	}
	next, err := l.file.Apply(pl.edit)
	if err != nil {
		return err
	}
	data, stays, origin := next.Bytes(), true, l.recorded.origin
	if len(l.file.Entries) == 0 && len(pl.edit.Add) > 0 {
		if origin, err = l.describeOrigin(); err != nil {
			return err
		}
	} else if origin != nil && !pl.mend {
		if first, untouched := origin.Restore(data); untouched {
			data, stays = first, !origin.Created
		}
	}
	if err := p.record(l, l.journal(pl.owned, origin)); err != nil {
		return err
	}
	if p.rehearsal == nil {
		if err := p.replace(l, data, stays); err != nil {
			return err
		}
	} else if _, noted := p.rehearsal[l]; !noted {
		p.rehearsal[l] = l.data
	}
	if !stays {
		data = nil
	}
	l.load(data, stays)
	return nil
}

func (l *layer) describeOrigin() (*originRecord, error) {
	origin, err := l.file.Origin()
	record := &originRecord{Origin: origin, Created: !l.exists, Made: topmostMissing(filepath.Dir(l.path))}
	if earlier := l.recorded.origin; earlier != nil && record.Created && record.Made == "" {
		record.Made = earlier.Made
	}
	return record, err
}

// replace writes or removes the file, unless it is no longer as it was read.
func (p *pass) replace(l *layer, data []byte, stays bool) error {
	if err := p.backUp(l); err != nil {
		return err
	}
	unchanged := func() error {
		now, err := readLimited(l.path)
		if missing := errors.Is(err, fs.ErrNotExist); missing == l.exists || !bytes.Equal(now, l.data) {
			return errChanged
		}
		return nil
	}
	slog.Info("changing a DSH patch file", "path", l.path)
	if stays {
		return atomicfile.WriteIf(l.path, data, 0o600, unchanged)
	}
	if err := unchanged(); err != nil {
		return err
	}
	return atomicfile.Remove(atomicfile.Target(l.path))
}

// settle ends the journal.
func (p *pass) settle(l *layer, owned map[string]ownedRow) error {
	if origin := l.recorded.origin; origin != nil && len(owned) == 0 && p.rehearsal == nil {
		removeEmpty(filepath.Dir(l.path), origin.Made)
	}
	l.owned = owned
	p.changed()
	return p.record(l, l.settled(owned))
}

// backUp copies a file into the data folder. Only a person ever restores one: it may be stale.
func (p *pass) backUp(l *layer) error {
	dir := p.store.Path("backups", "dsh", filepath.Base(filepath.Dir(l.path))+"-"+shortHash(l.path))
	suffix := "-" + shortHash(string(l.data)) + ".yml"
	names, _ := fs.Glob(os.DirFS(dir), "[0-9]*.yml")
	if !l.exists || len(names) > 0 && strings.HasSuffix(names[len(names)-1], suffix) {
		return nil
	}
	if err := atomicfile.Write(filepath.Join(dir, time.Now().UTC().Format("20060102-150405.000000")+suffix), l.data, 0o600); err != nil {
		return err
	}
	for ; len(names) > recentBackups; names = slices.Delete(names, 1, 2) {
		_ = os.Remove(filepath.Join(dir, names[1]))
	}
	return nil
}

// topmostMissing is the first folder that making dir would create, or "".
func topmostMissing(dir string) (missing string) {
	for ; !paths.Exists(dir) && dir != missing; dir = filepath.Dir(dir) {
		missing = dir
	}
	return missing
}

// removeEmpty removes dir and its parents up to top, for as long as they are empty.
func removeEmpty(dir, top string) {
	for ; top != "" && strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || os.Remove(dir) != nil) || dir == top {
			return
		}
	}
}
