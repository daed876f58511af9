package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
)

// FormatVersion is written into every document. A higher one is refused untouched.
const FormatVersion = 1

var errDamaged = errors.New("not a whole document")

// Doc is a versioned JSON file in the data folder. T must be a struct.
type Doc[T any] struct {
	store *Store
	name  string
	fresh func() T

	mu     sync.Mutex
	seen   []byte
	cached T
}

// NewDoc declares a document. fresh gives the values that a file leaves unsaid, and may be nil.
func NewDoc[T any](s *Store, name string, fresh func() T) *Doc[T] {
	if fresh == nil {
		fresh = func() (zero T) { return zero }
	}
	return &Doc[T]{store: s, name: name, fresh: fresh}
}

// Path is where the document is kept.
func (d *Doc[T]) Path() string { return d.store.Path(d.name) }

func (d *Doc[T]) copyPath() string { return d.store.Path("backups", d.name) }

// Read returns the document as it is on disk now. Its maps and slices are shared: do not change them.
// With an error it returns the fresh value.
func (d *Doc[T]) Read() (T, error) {
	value, err := d.readCached()
	if errors.Is(err, errDamaged) {
		err = d.store.locked(func() error {
			value, err = d.load()
			return err
		})
	}
	return value, err
}

func (d *Doc[T]) readCached() (T, error) {
	data, err := atomicfile.Read(d.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return d.fresh(), nil
	}
	if err != nil {
		return d.fresh(), err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.seen == nil || !bytes.Equal(data, d.seen) {
		value, err := d.decode(data)
		if err != nil {
			return value, err
		}
		d.seen, d.cached = data, value
	}
	return d.cached, nil
}

// Update applies change to the stored value under the data lock, and saves it if it differs.
// change must be quick, and must not use any document.
func (d *Doc[T]) Update(change func(*T) error) error {
	return d.store.locked(func() error { return d.update(change) })
}

func (d *Doc[T]) update(change func(*T) error) error {
	value, err := d.load()
	if err != nil {
		return err
	}
	before, err := encode(value)
	if err != nil {
		return err
	}
	if err := change(&value); err != nil {
		return err
	}
	after, err := encode(value)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	if err := atomicfile.Write(d.Path(), after, 0o600); err != nil {
		return err
	}
	// The save has happened; a failed copy only leaves the earlier one in place.
	_ = atomicfile.Write(d.copyPath(), after, 0o600)
	return nil
}

// load reads a private value, mending a damaged file. The caller holds the data lock.
func (d *Doc[T]) load() (T, error) {
	data, err := atomicfile.Read(d.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return d.fresh(), nil
	}
	if err != nil {
		return d.fresh(), err
	}
	value, err := d.decode(data)
	if errors.Is(err, errDamaged) {
		return d.restore(data)
	}
	return value, err
}

func (d *Doc[T]) restore(damaged []byte) (T, error) {
	aside := d.store.Path("backups", d.name+".damaged-"+time.Now().Format("20060102-150405.000"))
	notice := i18n.M("notice.data_restored", "path", d.Path(), "aside", aside)
	data, _ := os.ReadFile(d.copyPath())
	value, err := d.decode(data)
	if errors.Is(err, errDamaged) {
		notice.Key = "notice.data_lost"
		data, err = encode(value)
	}
	if err != nil {
		return value, err
	}
	if err := atomicfile.Write(aside, damaged, 0o600); err != nil {
		return value, err
	}
	if err := atomicfile.Write(d.Path(), data, 0o600); err != nil {
		return value, err
	}
	if d.store.OnRestore != nil {
		d.store.OnRestore(notice)
	}
	return value, d.store.Notices.update(func(n *Notices) error {
		n.add(notice)
		return nil
	})
}

func (d *Doc[T]) decode(data []byte) (T, error) {
	// Notepad may add a byte order mark, or save as UTF-16.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	var head *struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(data, &head) != nil || head == nil {
		return d.fresh(), errDamaged
	}
	if head.Format > FormatVersion {
		return d.fresh(), fault.New("data_newer", "path", d.Path(), "version", head.Format)
	}
	value := d.fresh()
	if json.Unmarshal(data, &value) != nil {
		return d.fresh(), errDamaged
	}
	return value, nil
}

// encode writes the fields of a struct after a leading "format".
func encode(value any) ([]byte, error) {
	fields, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return nil, err
	}
	if string(fields) == "{}" {
		return fmt.Appendf(nil, "{\n  \"format\": %d\n}\n", FormatVersion), nil
	}
	return fmt.Appendf(nil, "{\n  \"format\": %d,%s\n", FormatVersion, fields[1:]), nil
}
