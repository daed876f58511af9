package search

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"path"

	"aocitray/backend/index"
	"aocitray/backend/platform/parallel"
	"aocitray/backend/source"
)

const (
	passagesPerFile = 32
	minPassageSize  = 1024
)

// buildSegment reads the files, whose records have a path and a stamp so far, and returns their segment.
func (v *view) buildSegment(ctx context.Context, files []record) ([]byte, error) {
	var builders [parallel.MaxWorkers]builder
	parallel.For(len(files), func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		file, err := v.scanner.Read(files[i].Path)
		switch {
		case err == nil:
			builders[worker].add(uint32(i), &files[i], file, v.entries[file.Path])
		case source.Withheld(err) == source.Outside:
			files[i].Stamp = source.Unsettled // Git's rules can change while the file does not.
		case !lastsUntilChanged(err):
			files[i].Stamp = source.Unsettled
			v.hasUnread.Store(true)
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

// lastsUntilChanged is false for a file that another program holds or moves for a moment.
func lastsUntilChanged(err error) bool {
	reason := source.Withheld(err)
	return errors.Is(err, fs.ErrPermission) || reason != "" && reason != source.Missing
}

// builder gathers one worker's postings. A slot is a position in lists and in pending.
type builder struct {
	// words gives the slot of a word before stemming. Its key is a hash, since that is quicker than a string.
	words map[uint64]int32
	slots map[term]int32
	lists []postingList
	// pending has the postings of the file in hand, and touched the slots that it has used.
	pending []posting
	touched []int32
}

// add indexes one file, and fills in the rest of its record.
func (b *builder) add(id uint32, r *record, file source.File, entry index.Entry) {
	if b.words == nil {
		b.words = map[uint64]int32{}
		b.slots = map[term]int32{}
	}
	r.Kind = kindOf(file)
	r.Imports = source.Imports(file)

	text := []byte(file.Text)
	var names []byte
	for _, s := range outline(bytes.Split(text, []byte("\n")), r.Kind) {
		names = append(names, s.name+"\n"...)
		b.note(b.slot(termOf(unsplit(s.name)).in(inDefinitions)), 0)
	}
	folder, name := path.Split(file.Path)
	r.Lengths[inBody] = b.count(inBody, text)
	r.Lengths[inSymbols] = b.count(inSymbols, names)
	r.Lengths[inName] = b.count(inName, []byte(name))
	r.Lengths[inFolder] = b.count(inFolder, []byte(folder))
	r.Lengths[inEntry] = b.count(inEntry, []byte(entryMeaning(entry)))

	for _, slot := range b.touched {
		b.pending[slot].file = id
		b.lists[slot].data = b.pending[slot].appendTo(b.lists[slot].data)
		b.pending[slot] = posting{}
	}
	b.touched = b.touched[:0]
}

// count notes each word of a field, and returns how many there are.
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
	p.count++
	if p.count == 1 {
		b.touched = append(b.touched, slot)
	}
	p.passages |= 1 << passage
}

func (b *builder) slot(t term) int32 {
	slot, found := b.slots[t]
	if !found {
		slot = int32(len(b.lists))
		b.slots[t] = slot
		b.lists = append(b.lists, postingList{term: t})
		b.pending = append(b.pending, posting{})
	}
	return slot
}
