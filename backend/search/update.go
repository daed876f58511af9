package search

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/progress"
)

const (
	segmentType = ".segment"
	// A large tree is indexed a segment at a time, which bounds memory, and lets a search that
	// was cancelled or timed out go on from where it was.
	maxSegmentFiles = 4096
	// Larger segments are not merged, so that no single edit is slow.
	maxMergedFiles = 1024
)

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
	// A new segment takes in those no larger than itself, which keeps their number small.
	var spent []*segment
	for _, s := range slices.SortedFunc(maps.Keys(live), func(a, b *segment) int { return len(live[a]) - len(live[b]) }) {
		if len(live[s]) <= min(len(missing), maxMergedFiles) || len(live[s]) < len(s.Files)/2 {
			for _, i := range live[s] {
				missing[s.Files[i].Path] = s.Files[i].Stamp
			}
			spent = append(spent, s)
		}
	}
	done := 0
	for files := range slices.Chunk(slices.Sorted(maps.Keys(missing)), maxSegmentFiles) {
		if len(missing) > maxMergedFiles {
			progress.Report(ctx, progress.Update{Step: i18n.M("search.indexing"), Done: int64(done), Total: int64(len(missing))})
		}
		done += len(files)
		s, err := x.addSegment(ctx, files, missing)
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

func (x *index) addSegment(ctx context.Context, paths []string, stamps map[string]uint64) (*segment, error) {
	files := make([]record, 0, len(paths))
	for _, file := range paths {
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
