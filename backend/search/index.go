package search

import (
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"log/slog"
	"path/filepath"
	"time"

	"aocitray/backend/platform/filelock"
)

// freshFor is how long one look at the disk serves further queries.
const freshFor = time.Second

// index is one process's view of a repository's segments. There is no list of which records
// count: one does if its stamp is that of the file on disk, so there is nothing to get out of step.
type index struct {
	dir, lockPath string
	tree          tree
	scanned       []*node
	scannedAt     time.Time
	digest        uint64
	entries       map[string]string
	segments      map[string]*segment
	// damaged segments are passed over even if they cannot be deleted yet.
	damaged set
	history history
	corpus  *corpus
}

// lookUp returns the postings of each term, as of at most freshFor ago.
func (x *index) lookUp(ctx context.Context, terms []term) ([][]posting, error) {
	if err := x.freshen(ctx); err != nil {
		x.scannedAt, x.corpus = time.Time{}, nil
		return nil, err
	}
	postings, err := x.read(terms)
	if !errors.Is(err, errDamaged) {
		return postings, err
	}
	// Or another process has merged a segment away, which it cannot do again under the lock.
	unlock, lockErr := filelock.Lock(ctx, x.lockPath)
	if lockErr != nil {
		return nil, lockErr
	}
	defer unlock()
	for tries := len(x.segments) + 1; tries > 0 && errors.Is(err, errDamaged); tries-- {
		if err = x.update(ctx); err == nil {
			postings, err = x.read(terms)
		}
	}
	return postings, err
}

func (x *index) read(terms []term) ([][]posting, error) {
	postings := make([][]posting, len(terms))
	for s, ids := range x.corpus.ids {
		err := s.read(terms, func(i int, p posting) {
			if id := ids[p.file]; id >= 0 {
				p.file = uint32(id)
				postings[i] = append(postings[i], p)
			}
		})
		if err != nil {
			x.distrust(filepath.Base(s.path), err)
			return nil, err
		}
	}
	return postings, nil
}

func (x *index) distrust(name string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("rebuilding part of a search index", "root", x.tree.repo.Root, "error", err)
	}
	x.damaged[name] = true
}

var hashSeed = maphash.MakeSeed()

func (x *index) freshen(ctx context.Context) (err error) {
	// The wall clock counts the time that the computer slept.
	now := time.Now().Round(0)
	if age := now.Sub(x.scannedAt); age >= 0 && age < freshFor {
		return nil
	}
	if x.scanned, err = x.tree.scan(ctx); err != nil {
		return err
	}
	x.scannedAt = now
	markUsed(x.dir)
	digest, settled := maphash.String(hashSeed, x.tree.git.head), true
	add := func(file string, stamp uint64) {
		digest += maphash.String(hashSeed, file) * stamp
		settled = settled && stamp != unsettled
	}
	for _, file := range x.scanned {
		add(file.path, file.stamp)
	}
	for _, file := range entryFiles {
		add(file, stampOf(filepath.Join(x.tree.repo.Root, file), now))
	}
	if settled && digest == x.digest && x.corpus != nil {
		return nil
	}
	unlock, err := filelock.Lock(ctx, x.lockPath)
	if err != nil {
		return err
	}
	defer unlock()
	x.digest = digest
	return x.update(ctx)
}
