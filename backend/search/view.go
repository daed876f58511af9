package search

import (
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"log/slog"
	"path/filepath"
	"sync/atomic"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/source"
)

// freshFor is how long one look at the disk serves further queries.
const freshFor = time.Second

// scanner is a source.Scanner, except in tests that have no Git or need a read to fail.
type scanner interface {
	Scan(context.Context) ([]source.Stamped, error)
	Read(path string) (source.File, error)
	Head() string
	Repositories() []string
}

// view is what one process knows of a repository's segments. No list of the valid records is
// stored, so none can go wrong: a record is valid if its stamp is that of the file on disk.
type view struct {
	root string
	// dir holds the segments, and lockPath is held while they change.
	dir, lockPath string

	scanner   scanner
	scanned   []source.Stamped
	scannedAt time.Time
	// digest sums up the scan from which the corpus was made.
	digest uint64
	// hasUnread is set when a file could not be read for the moment, so that the next look tries again.
	hasUnread atomic.Bool

	entries  map[string]index.Entry
	segments map[string]*segment
	// damaged segments are passed over even if they cannot be deleted yet.
	damaged map[string]bool
	history history
	corpus  *corpus
}

func newView(root, dir, lockPath string) *view {
	return &view{root: root, dir: dir, lockPath: lockPath, scanner: source.NewScanner(root, notSearched), damaged: map[string]bool{}}
}

// lookUp returns the postings of each term, as of at most freshFor ago.
func (v *view) lookUp(ctx context.Context, terms []term) ([][]posting, error) {
	if err := v.freshen(ctx); err != nil {
		v.scannedAt = time.Time{}
		v.corpus = nil
		return nil, err
	}
	postings, err := v.read(terms)
	if errors.Is(err, errDamaged) {
		return v.mendAndRead(ctx, terms)
	}
	return postings, err
}

// mendAndRead replaces each segment that is damaged, or that another process has merged away.
// A read stops at the first bad segment, so it may take as many tries as there are segments.
func (v *view) mendAndRead(ctx context.Context, terms []term) ([][]posting, error) {
	unlock, err := filelock.Lock(ctx, v.lockPath)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for range len(v.segments) + 1 {
		if err := v.update(ctx); err != nil {
			return nil, err
		}
		postings, err := v.read(terms)
		if !errors.Is(err, errDamaged) {
			return postings, err
		}
	}
	return nil, errDamaged
}

func (v *view) read(terms []term) ([][]posting, error) {
	postings := make([][]posting, len(terms))
	for s, ids := range v.corpus.ids {
		err := s.read(terms, func(i int, p posting) {
			if id := ids[p.file]; id >= 0 {
				p.file = uint32(id)
				postings[i] = append(postings[i], p)
			}
		})
		if err != nil {
			v.markDamaged(filepath.Base(s.path), err)
			return nil, err
		}
	}
	return postings, nil
}

func (v *view) markDamaged(segmentName string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("rebuilding part of a search index", "root", v.root, "error", err)
	}
	v.damaged[segmentName] = true
}

// freshen looks at the disk, and updates the segments if anything has changed.
func (v *view) freshen(ctx context.Context) error {
	// The wall clock counts the time that the computer slept.
	now := time.Now().Round(0)
	if age := now.Sub(v.scannedAt); age >= 0 && age < freshFor {
		return nil
	}
	scanned, err := v.scanner.Scan(ctx)
	if err != nil {
		return err
	}
	v.scanned = scanned
	v.scannedAt = now
	markUsed(v.dir)

	digest, reliable := v.digestOfScan()
	if reliable && digest == v.digest && v.corpus != nil && !v.hasUnread.Load() {
		return nil
	}
	unlock, err := filelock.Lock(ctx, v.lockPath)
	if err != nil {
		return err
	}
	defer unlock()
	v.digest = digest
	return v.update(ctx)
}

var hashSeed = maphash.MakeSeed()

// digestOfScan covers HEAD, the files and the AOCI entries. It is not reliable while one of them is changing.
func (v *view) digestOfScan() (digest uint64, reliable bool) {
	digest = maphash.String(hashSeed, v.scanner.Head())
	reliable = true
	add := func(file string, stamp uint64) {
		digest += maphash.String(hashSeed, file) * stamp
		reliable = reliable && stamp != source.Unsettled
	}
	for _, file := range v.scanned {
		add(file.Path, file.Stamp)
	}
	for _, file := range []string{aoci.RootFile, aoci.CodeFile} {
		add(file, source.StampOf(filepath.Join(v.root, file), v.scannedAt))
	}
	return digest, reliable
}
