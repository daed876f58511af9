package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
)

var (
	errDamaged = errors.New("not a whole document")
	errDeleted = errors.New("gone, though it was saved before")
)

// Doc is a versioned JSON file in the data folder. T must be a struct.
type Doc[T any] struct {
	store      *Store
	name       string
	fresh      func() T
	migrations []migration

	// The last bytes read and their value, so that an unchanged file is not parsed again.
	mu          sync.Mutex
	cachedBytes []byte
	cachedValue T
}

// NewDoc declares one of the documents in layout.go. fresh gives the values that a file leaves
// unsaid, and may be nil.
func NewDoc[T any](s *Store, name string, fresh func() T) *Doc[T] {
	if fresh == nil {
		fresh = func() (zero T) { return zero }
	}
	return &Doc[T]{store: s, name: name, fresh: fresh, migrations: migrations[name]}
}

// Path is where the document is kept.
func (d *Doc[T]) Path() string { return d.store.Path(d.name) }

// copyPath is where the copy of its last save is kept.
func (d *Doc[T]) copyPath() string { return d.store.Path(BackupsFolder, d.name) }

// Read returns the document as it is on disk now. Its maps and slices are shared: do not change them.
// With an error it returns the fresh value.
func (d *Doc[T]) Read() (T, error) {
	value, err := d.readCached()
	if !errors.Is(err, errDamaged) && !errors.Is(err, errDeleted) {
		return value, err
	}
	err = d.store.locked(func() error {
		found, err := d.load()
		value = found.value
		return err
	})
	return value, err
}

func (d *Doc[T]) readCached() (T, error) {
	data, err := d.readFile()
	if err != nil {
		return d.fresh(), err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.cachedBytes == nil || !bytes.Equal(data, d.cachedBytes) {
		found, err := d.decode(data)
		if err != nil {
			return found.value, err
		}
		d.cachedBytes = data
		d.cachedValue = found.value
	}
	return d.cachedValue, nil
}

// readFile returns an empty document for one that was never saved.
func (d *Doc[T]) readFile() ([]byte, error) {
	data, err := atomicfile.Read(d.Path())
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if paths.Exists(d.copyPath()) {
		return nil, errDeleted
	}
	return withFormat([]byte("{}"), d.format()), nil
}

// Update applies change to the stored value under the data lock, and saves it if it differs.
// change must be quick, and must not use any document.
func (d *Doc[T]) Update(change func(*T)) error {
	return d.store.locked(func() error { return d.update(change) })
}

func (d *Doc[T]) update(change func(*T)) error {
	found, err := d.load()
	if err != nil {
		return err
	}
	before, err := d.encode(found.value)
	if err != nil {
		return err
	}
	change(&found.value)
	after, err := d.encode(found.value)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	after, err = keepUnknown(found.text, before, after)
	if err != nil {
		return err
	}
	if err := d.keepEarlierFormat(found.format); err != nil {
		return err
	}
	if err := atomicfile.Write(d.Path(), after, 0o600); err != nil {
		return err
	}
	// The save has happened. A failed copy only leaves the earlier one in place.
	_ = atomicfile.Write(d.copyPath(), after, 0o600)
	return nil
}

// keepEarlierFormat copies the file before its first save in a later format, for a person who
// goes back to the release that wrote it.
func (d *Doc[T]) keepEarlierFormat(stored int) error {
	if stored == d.format() {
		return nil
	}
	data, err := atomicfile.Read(d.Path())
	if err != nil {
		return err
	}
	return atomicfile.Write(fmt.Sprintf("%s.format-%d", d.copyPath(), stored), data, 0o600)
}

// load reads a private value, and puts back a file that is damaged or gone.
// The caller holds the data lock.
func (d *Doc[T]) load() (decoded[T], error) {
	data, err := d.readFile()
	if errors.Is(err, errDeleted) {
		return d.restore(i18n.M("notice.data_deleted", "path", d.Path()), i18n.M("notice.data_gone", "path", d.Path()))
	}
	if err != nil {
		return decoded[T]{value: d.fresh()}, err
	}
	found, err := d.decode(data)
	if !errors.Is(err, errDamaged) {
		return found, err
	}
	aside := d.copyPath() + ".damaged-" + time.Now().Format("20060102-150405.000")
	if err := atomicfile.Write(aside, data, 0o600); err != nil {
		return found, err
	}
	places := []any{"path", d.Path(), "aside", aside}
	return d.restore(i18n.M("notice.data_restored", places...), i18n.M("notice.data_lost", places...))
}

// restore puts the copy of the last save in the document's place, and tells the person.
// If the copy is damaged too, the document starts afresh.
func (d *Doc[T]) restore(ifRestored, ifLost i18n.Message) (decoded[T], error) {
	data, err := os.ReadFile(d.copyPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return decoded[T]{value: d.fresh()}, err
	}
	notice := ifRestored
	found, err := d.decode(data)
	if errors.Is(err, errDamaged) {
		notice = ifLost
		data = withFormat([]byte("{}"), d.format())
		found, err = d.decode(data)
	}
	if err != nil {
		return found, err
	}
	if err := atomicfile.Write(d.Path(), data, 0o600); err != nil {
		return found, err
	}
	if d.store.OnRestore != nil {
		d.store.OnRestore(notice)
	}
	return found, d.store.Notices.update(func(n *Notices) { n.add(notice) })
}
