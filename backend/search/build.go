package search

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	passagesPerFile = 32
	minPassageSize  = 1024
	maxWorkers      = 8
)

// inParallel calls work for each number below count, and says which worker does it.
func inParallel(count int, work func(worker, i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for worker := range min(count, runtime.GOMAXPROCS(0), maxWorkers) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(worker, i)
			}
		})
	}
	group.Wait()
}

// buildSegment reads the files, whose records have a path and a stamp so far, and returns their segment.
func buildSegment(ctx context.Context, dir string, files []record, entries map[string]string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var builders [maxWorkers]builder
	inParallel(len(files), func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		text, err := readText(root, files[i].Path, maxFileSize)
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			files[i].Stamp = unsettled // Probably held by another program for a moment.
		}
		if text != nil {
			builders[worker].add(uint32(i), &files[i], text, entries[files[i].Path])
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var lists []postingList
	for _, b := range builders {
		lists = append(lists, b.lists...)
	}
	return encodeSegment(files, lists)
}

// builder gathers one worker's postings. A slot is a position in lists and in pending.
type builder struct {
	// words goes by the hash of the unstemmed word: comparing strings would double the cache misses.
	words   map[uint64]int32
	slots   map[term]int32
	lists   []postingList
	pending []posting
	touched []int32
}

func (b *builder) add(id uint32, file *record, text []byte, entry string) {
	if b.words == nil {
		b.words, b.slots = map[uint64]int32{}, map[term]int32{}
	}
	file.Kind = kindOf(file.Path, text)
	lines := bytes.Split(text, []byte("\n"))
	var names []byte
	for _, s := range outline(lines, file.Kind) {
		names = append(append(names, s.name...), '\n')
		b.note(b.slot(termOf(unsplit(s.name)).in(inDefinitions)), 0)
	}
	if file.Kind == source || file.Kind == test {
		file.Imports = strings.Join(imports(file.Path, lines), "\n")
	}
	folder, name := path.Split(file.Path)
	for f, part := range [fieldCount][]byte{
		inBody: text, inSymbols: names, inName: []byte(name), inFolder: []byte(folder), inEntry: []byte(entryMeaning(entry)),
	} {
		file.Lengths[f] = b.count(field(f), part)
	}
	for _, slot := range b.touched {
		b.pending[slot].file = id
		b.lists[slot].data = b.pending[slot].appendTo(b.lists[slot].data)
		b.pending[slot] = posting{}
	}
	b.touched = b.touched[:0]
}

func (b *builder) count(f field, text []byte) (length int32) {
	passageSize := max(len(text)/passagesPerFile+1, minPassageSize)
	eachWord(text, false, func(word []byte, at int, pair bool) {
		hash := maphash.Bytes(hashSeed, word)
		slot, found := b.words[hash]
		if !found {
			slot = b.slot(termOf(string(word)))
			b.words[hash] = slot
		}
		if f != inBody {
			slot = b.slot(b.lists[slot].term.in(f))
		}
		b.note(slot, at/passageSize)
		if !pair {
			length++
		}
	})
	return length
}

func (b *builder) note(slot int32, passage int) {
	p := &b.pending[slot]
	if p.count++; p.count == 1 {
		b.touched = append(b.touched, slot)
	}
	p.passages |= 1 << passage
}

func (b *builder) slot(t term) int32 {
	slot, found := b.slots[t]
	if !found {
		slot = int32(len(b.lists))
		b.slots[t], b.lists, b.pending = slot, append(b.lists, postingList{term: t}), append(b.pending, posting{})
	}
	return slot
}
