package project

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/archive"
	"aocitray/backend/platform/atomicfile"
)

const backupsKept = 10

// savedIndex holds the index's files as one version, by their names in the repository.
type savedIndex map[string][]byte

// readIndex collects the files that read has. A missing one is part of the version too.
func readIndex(read func(name string) ([]byte, error)) (savedIndex, error) {
	index := savedIndex{}
	for _, name := range aoci.IndexFiles() {
		data, err := read(name)
		if err == nil {
			index[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return index, nil
}

func (d disk) index() (savedIndex, error) {
	return readIndex(func(name string) ([]byte, error) { return atomicfile.Read(d.path(name)) })
}

func (index savedIndex) hash() string {
	sum := sha256.New()
	for _, name := range aoci.IndexFiles() {
		fmt.Fprintln(sum, name, len(index[name]))
		sum.Write(index[name])
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// backup is a zip in the data folder, whose name says what it holds.
type backup struct {
	name    string
	at      time.Time
	entries int
	hash    string
}

const backupName = "%d-%d-%16s.zip"

// shelf is a folder of backups. Sound ones and those set aside by a restore are kept apart,
// so that the one kind never pushes out the other.
type shelf string

func (s *Service) soundShelf(root string) shelf {
	return shelf(s.store.Path("backups", "index", rootKey(root)))
}

func (s *Service) replacedShelf(root string) shelf {
	return shelf(filepath.Join(string(s.soundShelf(root)), "replaced"))
}

// list returns the backups, newest first.
func (sh shelf) list() []backup {
	files, _ := os.ReadDir(string(sh))
	var backups []backup
	for _, file := range files {
		b, millis := backup{name: file.Name()}, int64(0)
		if _, err := fmt.Sscanf(b.name, backupName, &millis, &b.entries, &b.hash); err == nil {
			b.at = time.UnixMilli(millis)
			backups = append(backups, b)
		}
	}
	slices.SortFunc(backups, func(a, b backup) int { return b.at.Compare(a.at) })
	return backups
}

func (sh shelf) put(index savedIndex) error {
	older, hash := sh.list(), index.hash()
	if len(index) == 0 || slices.ContainsFunc(older, func(b backup) bool { return b.hash == hash }) {
		return nil
	}
	packed, err := archive.Zip(index)
	if err != nil {
		return err
	}
	name := fmt.Sprintf(backupName, time.Now().UnixMilli(), countEntries(index[aoci.CodeFile]), hash)
	if err := atomicfile.Write(filepath.Join(string(sh), name), packed, 0o600); err != nil {
		return err
	}
	sh.trim()
	return nil
}

// trim keeps the newest backups and the fullest, which a rebuild from nothing must not push out.
func (sh shelf) trim() {
	backups := sh.list()
	for _, b := range backups[min(backupsKept, len(backups)):] {
		if b != slices.MaxFunc(backups, func(a, b backup) int { return cmp.Compare(a.entries, b.entries) }) {
			_ = os.Remove(filepath.Join(string(sh), b.name))
		}
	}
}

// moveTo adds the backups to another shelf, which may have some already.
func (sh shelf) moveTo(other shelf) error {
	for _, b := range sh.list() {
		if err := os.MkdirAll(string(other), 0o700); err != nil {
			return err
		}
		if err := atomicfile.Rename(filepath.Join(string(sh), b.name), filepath.Join(string(other), b.name)); err != nil {
			return err
		}
	}
	return nil
}

func (sh shelf) open(name string) (savedIndex, error) {
	packed, err := zip.OpenReader(filepath.Join(string(sh), filepath.Base(name)))
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	return readIndex(func(name string) ([]byte, error) { return fs.ReadFile(packed, name) })
}

// backUpIfUnchanged saves the index, provided that it is still the one that aoci found sound.
func (s *Service) backUpIfUnchanged(d disk, stamp string) error {
	index, err := d.index()
	if err != nil || d.stamp() != stamp {
		return err
	}
	return s.soundShelf(d.root).put(index)
}
