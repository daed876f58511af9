package rows

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// writer carries out what a pass decides.
type writer interface {
	// hold runs attempt with the file as it is now, and again if somebody else comes between.
	hold(ctx context.Context, f *file, attempt func() error) error
	// replace gives the file new content, or removes it.
	replace(f *file, data []byte, stays bool) error
	record(f *file, next ledger) error
	removeEmpty(dir, top string)
	setEntry(slug string, entry store.EntryMode) error
}

// rehearsal is the writer of a dry run. It holds the first content of each file that would change.
type rehearsal map[*discover.Layer][]byte

func (rehearsal) hold(_ context.Context, _ *file, attempt func() error) error { return attempt() }
func (rehearsal) record(*file, ledger) error                                  { return nil }
func (rehearsal) removeEmpty(_, _ string)                                     {}
func (rehearsal) setEntry(string, store.EntryMode) error                      { return nil }

func (r rehearsal) replace(f *file, _ []byte, _ bool) error {
	if _, noted := r[f.Layer]; !noted {
		r[f.Layer] = f.Data
	}
	return nil
}

// disk is the writer that writes.
type disk struct{ store *store.Store }

const maxAttempts = 10

var errChanged = errors.New("the file changed meanwhile")

// hold takes DSH's lock. An editor takes none, which replace notices.
func (disk) hold(ctx context.Context, f *file, attempt func() error) error {
	unlock, err := lockProfile(ctx, filepath.Dir(f.Path))
	if err != nil {
		return err
	}
	defer unlock()
	atomicfile.RemoveDrafts(f.Path)
	for range maxAttempts {
		f.Read()
		f.resolve()
		if err := attempt(); !errors.Is(err, errChanged) {
			return err
		}
	}
	return fault.New(fault.FileLocked, "path", f.Path)
}

// replace fails with errChanged if the file is no longer as it was read.
func (d disk) replace(f *file, data []byte, stays bool) error {
	if err := backUp(d.store, f.Layer); err != nil {
		return err
	}
	unchanged := func() error {
		now, err := discover.ReadLimited(f.Path)
		exists := !errors.Is(err, fs.ErrNotExist)
		if exists != f.Exists || !bytes.Equal(now, f.Data) {
			return errChanged
		}
		return nil
	}
	slog.Info("changing a DSH patch file", "path", f.Path)
	if stays {
		return atomicfile.WriteIf(f.Path, data, 0o600, unchanged)
	}
	if err := unchanged(); err != nil {
		return err
	}
	return atomicfile.Remove(atomicfile.Target(f.Path))
}

func (d disk) record(f *file, next ledger) error {
	return d.store.Changes.Update(func(changes *store.Changes) { next.putIn(changes, f.Path) })
}

func (d disk) setEntry(slug string, entry store.EntryMode) error {
	return d.store.UpdateProject(slug, func(p *store.Project) { p.Entry = entry })
}

// removeEmpty removes dir and its parents up to top, for as long as they are empty.
func (disk) removeEmpty(dir, top string) {
	for top != "" && strings.HasPrefix(dir, top) {
		info, err := os.Lstat(dir)
		stays := err == nil && (!info.IsDir() || os.Remove(dir) != nil)
		if stays || dir == top {
			return
		}
		dir = filepath.Dir(dir)
	}
}

// topmostMissing is the first folder that making dir would create, or "".
func topmostMissing(dir string) (missing string) {
	for !paths.Exists(dir) && dir != missing {
		missing, dir = dir, filepath.Dir(dir)
	}
	return missing
}
