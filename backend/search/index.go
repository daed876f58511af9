package search

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/maphash"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
)

// freshFor is how long one look at the disk serves further queries.
const freshFor = time.Second

const segmentType = ".segment"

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

var digestSeed = maphash.MakeSeed()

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
	digest, settled := maphash.String(digestSeed, x.tree.git.head), true
	add := func(file string, stamp uint64) {
		digest += maphash.String(digestSeed, file) * stamp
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

// update makes the segments and the history match the last scan. The caller holds the lock.
func (x *index) update(ctx context.Context) error {
	if err := os.MkdirAll(x.dir, 0o700); err != nil {
		return err
	}
	var group sync.WaitGroup
	group.Go(func() { x.history.update(ctx, x.tree.repo, x.tree.git.head, filepath.Join(x.dir, "history")) })
	live, err := x.updateSegments(ctx)
	group.Wait()
	if err = cmp.Or(err, ctx.Err()); err == nil {
		x.corpus = newCorpus(live, x.history)
	}
	return err
}

// updateSegments returns, for each segment, the positions of the records that count.
func (x *index) updateSegments(ctx context.Context) (map[*segment][]int, error) {
	if err := x.loadSegments(); err != nil {
		return nil, err
	}
	stamps, err := x.currentStamps()
	if err != nil {
		return nil, err
	}
	live, missing := map[*segment][]int{}, maps.Clone(stamps)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(x.segments))) {
		s := x.segments[name]
		live[s] = nil
		for i, file := range s.Files {
			if file.Stamp != unsettled && file.Stamp == missing[file.Path] {
				live[s] = append(live[s], i)
				delete(missing, file.Path)
			}
		}
	}
	// A new segment takes in those no larger than itself, which keeps their number logarithmic.
	var spent []*segment
	for _, s := range slices.SortedFunc(maps.Keys(live), func(a, b *segment) int { return len(live[a]) - len(live[b]) }) {
		if len(live[s]) <= len(missing) || len(live[s]) < len(s.Files)/2 {
			for _, i := range live[s] {
				missing[s.Files[i].Path] = s.Files[i].Stamp
			}
			spent = append(spent, s)
		}
	}
	if len(missing) > 0 {
		s, err := x.addSegment(ctx, missing)
		if err != nil {
			return nil, err
		}
		for i := range s.Files {
			live[s] = append(live[s], i)
		}
	}
	for _, s := range spent {
		delete(live, s)
		_ = os.Remove(s.path) // Windows refuses while another process reads it. The next update tries again.
	}
	return live, nil
}

func (x *index) loadSegments() error {
	found, err := os.ReadDir(x.dir)
	loaded := map[string]*segment{}
	for _, entry := range found {
		name, s := entry.Name(), x.segments[entry.Name()]
		if s == nil && strings.HasSuffix(name, segmentType) && !x.damaged[name] {
			var err error
			if s, err = loadSegment(filepath.Join(x.dir, name)); err != nil {
				x.distrust(name, err)
			}
		}
		// Under the lock, any draft was left by a writer that was killed.
		if x.damaged[name] || strings.HasPrefix(name, ".") {
			_ = os.RemoveAll(filepath.Join(x.dir, name))
		} else if s != nil {
			loaded[name] = s
		}
	}
	x.segments = loaded
	return err
}

// entryFiles are where aoci's single-file layout and its newer one keep entries.
var entryFiles = []string{aoci.RootFile, aoci.CodeFile}

// currentStamps reads the AOCI entries too, since a new entry changes a file's stamp.
func (x *index) currentStamps() (map[string]uint64, error) {
	stamps := make(map[string]uint64, len(x.scanned))
	for _, file := range x.scanned {
		stamps[file.path] = file.stamp
	}
	root, err := os.OpenRoot(x.tree.repo.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	x.entries = map[string]string{}
	for _, file := range entryFiles {
		text, _ := readText(root, file, maxEntriesSize) // Search works without them.
		maps.Copy(x.entries, readEntries(string(text), func(file string) bool { _, found := stamps[file]; return found }))
	}
	for file, entry := range x.entries {
		if stamps[file] != unsettled {
			stamps[file] += uint64(crc32.ChecksumIEEE([]byte(entry))) << 1
		}
	}
	return stamps, nil
}

func (x *index) addSegment(ctx context.Context, stamps map[string]uint64) (*segment, error) {
	files := make([]record, 0, len(stamps))
	for _, file := range slices.Sorted(maps.Keys(stamps)) {
		files = append(files, record{Path: file, Stamp: stamps[file]})
	}
	data, err := buildSegment(ctx, x.tree.repo.Root, files, x.entries)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%016x-%.8s%s", time.Now().UnixNano(), rand.Text(), segmentType)
	if err := atomicfile.Write(filepath.Join(x.dir, name), data, 0o600); err != nil {
		return nil, err
	}
	s, err := loadSegment(filepath.Join(x.dir, name))
	if err == nil {
		x.segments[name] = s
	}
	return s, err
}
