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

	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/progress"
	"aocitray/backend/source"
)

const (
	segmentType = ".segment"
	// A large tree is indexed a segment at a time, which bounds memory, and lets a search that
	// was cancelled or timed out go on from where it was.
	maxSegmentFiles = 4096
	// Larger segments are not merged, so that no single edit is slow.
	maxMergedFiles = 1024
)

// liveRecords gives, for each segment, the positions of the records that describe a file as it is now.
type liveRecords map[*segment][]int

// update makes the segments and the history match the last scan. The caller holds the lock.
func (v *view) update(ctx context.Context) error {
	if err := os.MkdirAll(v.dir, 0o700); err != nil {
		return err
	}
	var group sync.WaitGroup
	group.Go(func() {
		v.history.update(ctx, git.Repo{Root: v.root}, v.scanner.Head(), filepath.Join(v.dir, "history"))
	})
	live, err := v.updateSegments(ctx)
	group.Wait()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	v.corpus = newCorpus(live, v.history)
	return nil
}

func (v *view) updateSegments(ctx context.Context) (liveRecords, error) {
	if err := v.loadSegments(); err != nil {
		return nil, err
	}
	v.hasUnread.Store(false)
	v.entries = readEntries(v.root)
	toRead := v.currentStamps()
	live := v.claimUnchanged(toRead)
	merged := live.mergeInto(toRead)

	done := 0
	for files := range slices.Chunk(slices.Sorted(maps.Keys(toRead)), maxSegmentFiles) {
		if len(toRead) > maxMergedFiles {
			progress.Report(ctx, progress.Update{Step: i18n.M("search.indexing"), Done: int64(done), Total: int64(len(toRead))})
		}
		s, err := v.addSegment(ctx, files, toRead)
		if err != nil {
			return nil, err
		}
		for i := range s.Files {
			live[s] = append(live[s], i)
		}
		done += len(files)
	}
	for _, s := range merged {
		delete(live, s)
		_ = os.Remove(s.path) // Windows refuses while another process reads it. The next update tries again.
	}
	return live, nil
}

// currentStamps gives each scanned file a stamp that also changes with its AOCI entry.
func (v *view) currentStamps() map[string]uint64 {
	stamps := make(map[string]uint64, len(v.scanned))
	for _, file := range v.scanned {
		stamp := file.Stamp
		entry, hasEntry := v.entries[file.Path]
		if hasEntry && stamp != source.Unsettled {
			stamp += uint64(crc32.ChecksumIEEE([]byte(entry.Text))) << 1
		}
		stamps[file.Path] = stamp
	}
	return stamps
}

// claimUnchanged finds the newest record of each file that has not changed, and takes that file out of toRead.
func (v *view) claimUnchanged(toRead map[string]uint64) liveRecords {
	live := liveRecords{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(v.segments))) {
		s := v.segments[name]
		live[s] = nil
		for i, file := range s.Files {
			if file.Stamp != source.Unsettled && file.Stamp == toRead[file.Path] {
				live[s] = append(live[s], i)
				delete(toRead, file.Path)
			}
		}
	}
	return live
}

// mergeInto picks the segments that the new one replaces, and adds their files to toRead. It takes
// those no larger than itself, which keeps their number small, and those that are mostly outdated.
func (live liveRecords) mergeInto(toRead map[string]uint64) []*segment {
	var merged []*segment
	smallestFirst := slices.SortedFunc(maps.Keys(live), func(a, b *segment) int { return len(live[a]) - len(live[b]) })
	for _, s := range smallestFirst {
		isSmall := len(live[s]) <= min(len(toRead), maxMergedFiles)
		isMostlyOutdated := len(live[s]) < len(s.Files)/2
		if !isSmall && !isMostlyOutdated {
			continue
		}
		for _, i := range live[s] {
			toRead[s.Files[i].Path] = s.Files[i].Stamp
		}
		merged = append(merged, s)
	}
	return merged
}

// loadSegments takes up what other processes have written, and deletes what is of no use.
func (v *view) loadSegments() error {
	found, err := os.ReadDir(v.dir)
	if err != nil {
		return err
	}
	loaded := map[string]*segment{}
	for _, entry := range found {
		name := entry.Name()
		if s := v.segmentNamed(name); s != nil {
			loaded[name] = s
		}
		// Under the lock, a half-written file can only be from a writer that was killed.
		isHalfWritten := strings.HasPrefix(name, ".")
		if v.damaged[name] || isHalfWritten {
			_ = os.RemoveAll(filepath.Join(v.dir, name))
		}
	}
	v.segments = loaded
	return nil
}

// segmentNamed returns nil for a file that is not a sound segment.
func (v *view) segmentNamed(name string) *segment {
	if v.damaged[name] || strings.HasPrefix(name, ".") || !strings.HasSuffix(name, segmentType) {
		return nil
	}
	if known := v.segments[name]; known != nil {
		return known
	}
	s, err := loadSegment(filepath.Join(v.dir, name))
	if err != nil {
		v.markDamaged(name, err)
	}
	return s
}

func (v *view) addSegment(ctx context.Context, paths []string, stamps map[string]uint64) (*segment, error) {
	files := make([]record, 0, len(paths))
	for _, file := range paths {
		files = append(files, record{Path: file, Stamp: stamps[file]})
	}
	data, err := v.buildSegment(ctx, files)
	if err != nil {
		return nil, err
	}
	// Names sort by age.
	name := fmt.Sprintf("%016x-%.8s%s", time.Now().UnixNano(), rand.Text(), segmentType)
	path := filepath.Join(v.dir, name)
	if err := atomicfile.Write(path, data, 0o600); err != nil {
		return nil, err
	}
	s, err := loadSegment(path)
	if err != nil {
		return nil, err
	}
	v.segments[name] = s
	return s, nil
}
