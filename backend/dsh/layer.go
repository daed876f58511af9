package dsh

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
)

// layer is one patch file, and what we have recorded about it.
type layer struct {
	path string
	home string
	// bundle marks a file that belongs to an installed package. It is never written.
	bundle bool

	exists bool
	data   []byte
	// file is nil when problem is set. A missing file reads as an empty one.
	file    *patch.File
	problem *fault.Error
	rows    map[string][]patch.Row

	// recorded is what changes.json holds.
	recorded ledger
	// owned gives, by id, the value that we wrote for each of our rows.
	owned map[string]ownedRow
}

type ownedRow struct {
	project string
	base    patch.Map
}

// readLimited reads a file, but not one that is too large to be a patch file.
func readLimited(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > patch.MaxSize {
		return nil, patch.ErrTooLarge
	}
	return atomicfile.Read(path)
}

func (l *layer) read() {
	data, err := readLimited(l.path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		l.load(data, err == nil)
		return
	}
	l.exists, l.file, l.rows, l.problem = true, nil, nil, fileFault(l.path, err)
	l.owned = l.recorded.resolve(l)
}

func (l *layer) load(data []byte, exists bool) {
	if l.file == nil || !slices.Equal(data, l.data) {
		var err error
		l.file, err = patch.Parse(data)
		l.problem, l.rows = fileFault(l.path, err), map[string][]patch.Row{}
		if err == nil {
			for _, row := range l.file.Rows() {
				id := lookup[string](row.Value, "id")
				l.rows[id] = append(l.rows[id], row)
			}
		}
	}
	l.data, l.exists = data, exists
	l.owned = l.recorded.resolve(l)
}

// ourRow finds the row that we own under an id. Of several, one that was changed by hand counts,
// and the copies that are just as we wrote them are spare.
func (l *layer) ourRow(id string) (row patch.Row, spare []patch.Place, found bool) {
	own, isOurs := l.owned[id]
	copies := l.rows[id]
	if !isOurs || len(copies) == 0 {
		return patch.Row{}, nil, false
	}
	row = copies[max(0, slices.IndexFunc(copies, own.edited))]
	for _, other := range copies {
		if other.Place != row.Place && (!own.edited(other) || reflect.DeepEqual(other.Value, row.Value)) {
			spare = append(spare, other.Place)
		}
	}
	return row, spare, true
}

func (o ownedRow) edited(row patch.Row) bool { return !reflect.DeepEqual(row.Value, o.base) }

// fileFault explains an error that came from reading or writing a patch file.
func fileFault(path string, err error) *fault.Error {
	if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
		return fault.Wrap(errors.New(syntax.Reason), "dsh_patch_invalid", "path", path, "line", syntax.Line)
	}
	switch {
	case errors.Is(err, patch.ErrTooLarge):
		return fault.New("dsh_patch_too_large", "path", path)
	case errors.Is(err, patch.ErrEncoding):
		return fault.New("dsh_patch_encoding", "path", path)
	case errors.Is(err, patch.ErrUnsafe):
		return fault.New("dsh_patch_unsafe", "path", path)
	case fault.Code(err) == "unexpected":
		return fault.Wrap(err, "dsh_file_failed", "path", path)
	}
	return fault.From(err)
}
