package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// A file that grows past this keeps its newer half: about 30,000 entries.
var mostBytes int64 = 32 << 20

// Another process holds the lock for one write, which takes far less.
const lockPatience = time.Minute

// line is a record or a bookmark. Of several for the same thing, the last holds.
type line struct {
	*Record
	Bookmark *bookmark `json:"bookmark,omitempty"`
}

// Open reads the memory of a repository, for entries in one dialect.
func Open(ctx context.Context, s *store.Store, root string, dialect Dialect) (*Memory, error) {
	names, err := namesOf(ctx, s, root)
	if err != nil {
		return nil, err
	}
	m := blank()
	m.store, m.root, m.dialect = s, root, dialect
	for _, name := range names {
		m.file = s.Path(store.MemoryFolder, name+"-"+string(dialect)+".jsonl")
		// A bookmark says what its own file holds, so only the last file's count.
		clear(m.bookmarks)
		if err := m.read(m.file); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// OpenAt is Open for the dialect of the index in the work tree.
func OpenAt(ctx context.Context, s *store.Store, root string) (*Memory, error) {
	files := index.At(root)
	return Open(ctx, s, root, DialectOf(index.Version{
		aoci.ConfigFile: files.Bytes(aoci.ConfigFile),
		aoci.MetaFile:   files.Bytes(aoci.MetaFile),
	}))
}

func blank() *Memory {
	return &Memory{
		byContent: map[string][]Record{},
		byPath:    map[string][]string{},
		byShape:   map[string][]string{},
		bookmarks: map[string]bookmark{},
	}
}

func (m *Memory) read(path string) error {
	data, err := atomicfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for text := range bytes.Lines(data) {
		var saved line
		switch {
		case json.Unmarshal(text, &saved) != nil: // A power cut can leave half a line.
		case saved.Bookmark != nil:
			m.bookmarks[saved.Bookmark.Clone] = *saved.Bookmark
		case saved.Record != nil:
			m.add(*saved.Record)
		}
	}
	return err
}

func encode(lines ...line) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, one := range lines {
		_ = encoder.Encode(one) // Only a time after the year 9999 fails, and loses just its line.
	}
	return text.Bytes()
}

// write takes no caller's context: a draft that arrives as its job is stopped must still be saved.
func (m *Memory) write(lines []line) error {
	if len(lines) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	unlock, err := filelock.Lock(ctx, m.store.LockPath(store.MemoryLock))
	if err != nil {
		return err
	}
	defer unlock()

	// The first line end closes any half line.
	if err := atomicfile.Append(m.file, append([]byte("\n"), encode(lines...)...)); err != nil {
		return err
	}
	return trim(m.file)
}

// trim holds a file to its limit. It reads the file anew, because other processes add to it too.
func trim(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() <= mostBytes {
		return err
	}
	whole := blank()
	if err := whole.read(path); err != nil {
		return err
	}
	var records []Record
	for content := range whole.byContent {
		records = append(records, whole.byContent[content]...)
	}
	// A retired entry is older than its successor, so it is never the one that stays.
	slices.SortStableFunc(records, byTime)
	var kept []byte
	for _, r := range slices.Backward(records) {
		if int64(len(kept)) >= mostBytes/2 {
			break
		}
		kept = append(kept, encode(line{Record: &r})...)
	}
	for _, mark := range whole.bookmarks {
		kept = append(kept, encode(line{Bookmark: &mark})...)
	}
	return atomicfile.Write(path, kept, 0o600)
}
