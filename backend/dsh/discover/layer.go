package discover

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
)

// Layer is one patch file.
type Layer struct {
	Path, Home string
	// Bundle marks a file that belongs to an installed package. It is never written.
	Bundle bool

	Exists bool
	Data   []byte
	// File is nil when Problem is set. A missing file reads as an empty one.
	File    *patch.Document
	Problem *fault.Error
	// Inserted gives the rows that the file inserts, by id. A sound file has one of each.
	Inserted map[string][]patch.Row
}

// ReadLimited reads a file, but not one that is too large to be a patch file.
func ReadLimited(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > patch.MaxSize {
		return nil, patch.ErrTooLarge
	}
	return atomicfile.Read(path)
}

// Read takes the layer's content from the disk.
func (l *Layer) Read() {
	data, err := ReadLimited(l.Path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		l.Load(data, err == nil)
		return
	}
	l.Exists, l.File, l.Inserted = true, nil, nil
	l.Problem = FileFault(l.Path, err)
}

// Load gives the layer new content.
func (l *Layer) Load(data []byte, exists bool) {
	alreadyParsed := l.File != nil && slices.Equal(data, l.Data)
	l.Data, l.Exists = data, exists
	if alreadyParsed {
		return
	}
	file, err := patch.Parse(data)
	l.File, l.Problem = file, FileFault(l.Path, err)
	l.Inserted = map[string][]patch.Row{}
	if err != nil {
		return
	}
	for _, row := range file.Rows() {
		id := patch.Lookup[string](row.Value, "id")
		l.Inserted[id] = append(l.Inserted[id], row)
	}
}

// FileFault explains an error that came from reading or writing one of DSH's files.
func FileFault(path string, err error) *fault.Error {
	if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
		return fault.Wrap(errors.New(syntax.Reason), fault.DSHPatchInvalid, "path", path, "line", syntax.Line)
	}
	switch {
	case errors.Is(err, patch.ErrTooLarge):
		return fault.New("dsh_patch_too_large", "path", path)
	case errors.Is(err, patch.ErrEncoding):
		return fault.New("dsh_patch_encoding", "path", path)
	case errors.Is(err, patch.ErrUnsafe):
		return fault.New("dsh_patch_unsafe", "path", path)
	case fault.Code(err) == fault.Unexpected:
		return fault.Wrap(err, "dsh_file_failed", "path", path)
	}
	return fault.From(err)
}
