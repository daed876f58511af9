package index

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/archive"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const (
	backupsKept = 10
	// A backup's name holds its time in milliseconds, its count of entries and its hash.
	backupName = "%d-%d-%16s.zip"
)

// Backup is one version of an index, kept as a zip in the data folder.
type Backup struct {
	Name    string
	At      time.Time
	Entries int
	hash    string
}

func (b Backup) fileName() string {
	return fmt.Sprintf(backupName, b.At.UnixMilli(), b.Entries, b.hash)
}

// Shelf is a folder of backups.
type Shelf struct {
	dir string
	// root is the repository that they are of.
	root string
}

// Backups holds versions of a repository's index that were sound.
func (g *Gate) Backups(root string) Shelf {
	return Shelf{dir: g.store.Path(store.BackupsFolder, "index", Key(root)), root: root}
}

// Replaced holds what restores have replaced, which may be damaged. It is a shelf of its own so
// that it never pushes out a sound backup.
func (g *Gate) Replaced(root string) Shelf {
	return Shelf{dir: g.Backups(root).path("replaced"), root: root}
}

// Follow gives a repository's new folder copies of its backups, and of the note of an open write.
// The originals stay, since the person may have chosen the wrong folder.
func (g *Gate) Follow(from, to string) error {
	for original, copied := range g.following(from, to) {
		data, err := atomicfile.Read(original)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := atomicfile.Write(copied, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Unfollow removes the copies that Follow made, so that they are never offered to another project.
func (g *Gate) Unfollow(from, to string) {
	for original, copied := range g.following(from, to) {
		if paths.Exists(original) {
			_ = atomicfile.Remove(copied)
		}
	}
}

// following maps the files that we keep for one folder to their places for another.
func (g *Gate) following(from, to string) map[string]string {
	places := map[string]string{g.notePath(from): g.notePath(to)}
	for _, shelf := range []func(string) Shelf{g.Backups, g.Replaced} {
		for _, backup := range shelf(from).List() {
			places[shelf(from).path(backup.Name)] = shelf(to).path(backup.Name)
		}
	}
	return places
}

func (s Shelf) path(name string) string { return filepath.Join(s.dir, filepath.Base(name)) }

// List returns the backups, newest first.
func (s Shelf) List() []Backup {
	files, _ := os.ReadDir(s.dir)
	var backups []Backup
	for _, file := range files {
		backup := Backup{Name: file.Name()}
		var millis int64
		if _, err := fmt.Sscanf(backup.Name, backupName, &millis, &backup.Entries, &backup.hash); err == nil {
			backup.At = time.UnixMilli(millis)
			backups = append(backups, backup)
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int { return b.At.Compare(a.At) })
	return backups
}

// Open reads the backup with that name.
func (s Shelf) Open(name string) (Version, error) {
	packed, err := zip.OpenReader(s.path(name))
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	return readFiles(aoci.IndexFiles(), func(name string) ([]byte, error) { return fs.ReadFile(packed, name) })
}

// Put keeps a version, unless the shelf has it already.
func (s Shelf) Put(version Version) error {
	backup := Backup{At: time.Now().Truncate(time.Millisecond), Entries: version.FileEntries(), hash: version.hash()}
	known := slices.ContainsFunc(s.List(), func(other Backup) bool { return other.hash == backup.hash })
	if known || len(version) == 0 {
		return nil
	}
	if err := s.dateBefore(backup.At); err != nil {
		return err
	}
	surroundings, err := json.Marshal(At(s.root).Surroundings(context.Background()))
	if err != nil {
		return err
	}
	contents := maps.Clone(version)
	contents[surroundingsFile] = surroundings
	packed, err := archive.Zip(contents)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(s.path(backup.fileName()), packed, 0o600); err != nil {
		return err
	}
	s.trim()
	return nil
}

// dateBefore moves backups that were made while the clock was ahead to just before now, in their
// order. They would otherwise count as the newest for ever, and push out every new one.
func (s Shelf) dateBefore(now time.Time) error {
	limit := now
	for _, backup := range s.List() {
		if backup.At.Before(limit) {
			break
		}
		limit = limit.Add(-time.Millisecond)
		backup.At = limit
		if err := atomicfile.Rename(s.path(backup.Name), s.path(backup.fileName())); err != nil {
			return err
		}
	}
	return nil
}

// trim keeps the newest backups and the fullest, which a rebuild from nothing must not push out.
func (s Shelf) trim() {
	backups := s.List()
	if len(backups) <= backupsKept {
		return
	}
	fullest := slices.MaxFunc(backups, func(a, b Backup) int { return cmp.Compare(a.Entries, b.Entries) })
	for _, backup := range backups[backupsKept:] {
		if backup.Name != fullest.Name {
			_ = os.Remove(s.path(backup.Name))
		}
	}
}
