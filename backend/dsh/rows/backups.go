package rows

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/store"
)

const (
	// The oldest backup stays as well: it is the file as we first found it.
	recentBackups = 10
	// lastGoodName sorts after the backups, whose names start with their time.
	lastGoodName = "last-good.yml"
	backupTime   = "20060102-150405.000000"
)

func backupDir(s *store.Store, l *discover.Layer) string {
	return s.Path(store.BackupsFolder, "dsh", filepath.Base(filepath.Dir(l.Path))+"-"+digest.Short(l.Path))
}

// backUp copies a file into the data folder before we change it.
func backUp(s *store.Store, l *discover.Layer) error {
	dir := backupDir(s, l)
	suffix := "-" + digest.Short(string(l.Data)) + ".yml"
	names, _ := fs.Glob(os.DirFS(dir), "[0-9]*.yml")
	alreadyKept := len(names) > 0 && strings.HasSuffix(names[len(names)-1], suffix)
	if !l.Exists || alreadyKept {
		return nil
	}
	name := timeAfter(names).Format(backupTime) + suffix
	if err := atomicfile.Write(filepath.Join(dir, name), l.Data, 0o600); err != nil {
		return err
	}
	for len(names) > recentBackups {
		_ = os.Remove(filepath.Join(dir, names[1]))
		names = slices.Delete(names, 1, 2)
	}
	return nil
}

// timeAfter is now, or just after the last backup if that was made while the clock was ahead.
// The names must stay in order, or the first version would be taken for a recent one and removed.
func timeAfter(names []string) time.Time {
	now := time.Now().UTC()
	if len(names) == 0 {
		return now
	}
	last, err := time.Parse(backupTime, fmt.Sprintf("%.*s", len(backupTime), names[len(names)-1]))
	if err != nil || last.Before(now) {
		return now
	}
	return last.Add(time.Microsecond)
}

// CopyGoodFiles copies each patch file that DSH can read, so that a later slip in it can be undone.
func (pic *Picture) CopyGoodFiles() {
	if !slices.ContainsFunc(pic.Projects, func(p store.Project) bool { return !p.Paused }) {
		return
	}
	for _, home := range pic.Chosen() {
		for _, profile := range append([]string{""}, home.Profiles...) {
			l := pic.Layer(home.Path, profile)
			path := filepath.Join(backupDir(pic.Store, l), lastGoodName)
			copied, _ := os.ReadFile(path)
			if !isGood(l) || bytes.Equal(copied, l.Data) {
				continue
			}
			if err := atomicfile.Write(path, l.Data, 0o600); err != nil {
				slog.Warn("could not copy a DSH patch file", "path", l.Path, "error", err)
			}
		}
	}
}

func isGood(l *discover.Layer) bool { return l.File != nil && !l.File.NoList }

// LastGood finds the newest copy of a file that DSH could read. It is nil when there is none.
func (pic *Picture) LastGood(l *discover.Layer) (data []byte, copiedAt time.Time) {
	dir := backupDir(pic.Store, l)
	names, _ := fs.Glob(os.DirFS(dir), "*.yml")
	for _, name := range slices.Backward(names) {
		candidate := &discover.Layer{Path: filepath.Join(dir, name)}
		candidate.Read()
		if info, err := os.Stat(candidate.Path); err == nil && isGood(candidate) {
			return candidate.Data, info.ModTime()
		}
	}
	return nil, time.Time{}
}

// Restore puts the last good copy in the place of a file that DSH cannot read, which is backed up.
// It loses the edits made since, so it is only for a person who has seen them.
func (p *Pass) Restore(ctx context.Context, l *discover.Layer) {
	f := p.file(l)
	p.fail(f, p.writer.hold(ctx, f, func() error {
		good, _ := p.LastGood(l)
		if good == nil || f.Problem == nil {
			return nil // It has been mended meanwhile.
		}
		if err := p.writer.replace(f, good, true); err != nil {
			return err
		}
		f.Load(good, true)
		f.resolve()
		return nil
	}))
	p.Changed()
}
