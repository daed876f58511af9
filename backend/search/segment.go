package search

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"
	"os"
	"slices"
)

// A segment is a file that indexes some of a repository's files. It is never changed or
// replaced, and is open only during a query, so processes share it freely, also on Windows.
//
//	8 bytes   the length of the table
//	table     a sealed gob of segmentTable
//	buckets   each sealed: a run of (8-byte term, varint length, postings)
type segment struct {
	path string
	segmentTable
	bucketsAt int64
}

type segmentTable struct {
	Files []record
	// Buckets holds the offset of each bucket, and of the end.
	Buckets []int64
}

// record is what a segment knows about one file.
type record struct {
	Path string
	// Stamp covers the file's size, times and AOCI entry. An unsettled file is read again.
	Stamp   uint64
	Kind    kind
	Lengths [fieldCount]int32
	Imports []string
}

// posting says that a file has a term.
type posting struct {
	file, count uint32
	// passages has a bit for each stretch of the file in which the term occurs.
	passages uint32
}

func (p posting) appendTo(list []byte) []byte {
	for _, n := range [...]uint32{p.file, p.count, p.passages} {
		list = binary.AppendUvarint(list, uint64(n))
	}
	return list
}

type postingList struct {
	term term
	data []byte
}

var errDamaged = errors.New("the search index is damaged")

// seal appends the checksum of data[from:].
func seal(data []byte, from int) []byte {
	return binary.LittleEndian.AppendUint32(data, ^crc32.ChecksumIEEE(data[from:]))
}

func unseal(data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != ^crc32.ChecksumIEEE(data[:end]) {
		return nil, errDamaged
	}
	return data[:end], nil
}

func sealValue(value any) ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(value)
	return seal(encoded.Bytes(), 0), err
}

func unsealValue(data []byte, value any) error {
	data, err := unseal(data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(value)
}

// bucket rises with the term, so sorted terms fill the buckets in order.
func (t term) bucket(buckets int) int {
	high, _ := bits.Mul64(uint64(t), uint64(buckets))
	return int(high)
}

func encodeSegment(files []record, lists []postingList) ([]byte, error) {
	const termsPerBucket = 64
	slices.SortFunc(lists, func(a, b postingList) int { return cmp.Compare(a.term, b.term) })
	count := len(lists)/termsPerBucket + 1
	size := 0
	for _, list := range lists {
		size += len(list.data) + 12
	}
	table := segmentTable{Files: files, Buckets: []int64{0}}
	body := make([]byte, 0, size)
	for bucket := range count {
		start := len(body)
		for ; len(lists) > 0 && lists[0].term.bucket(count) == bucket; lists = lists[1:] {
			body = binary.LittleEndian.AppendUint64(body, uint64(lists[0].term))
			body = binary.AppendUvarint(body, uint64(len(lists[0].data)))
			body = append(body, lists[0].data...)
		}
		body = seal(body, start)
		table.Buckets = append(table.Buckets, int64(len(body)))
	}
	head, err := sealValue(table)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(head))), head, body), err
}

func loadSegment(path string) (*segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var length uint64
	if binary.Read(file, binary.LittleEndian, &length) != nil || length > uint64(info.Size()) {
		return nil, errDamaged
	}
	s := &segment{path: path, bucketsAt: 8 + int64(length)}
	head := make([]byte, length)
	if _, err := io.ReadFull(file, head); err != nil || unsealValue(head, &s.segmentTable) != nil {
		return nil, errDamaged
	}
	return s, nil
}

// read yields the postings of each term, with the term's position in terms.
func (s *segment) read(terms []term, yield func(int, posting)) error {
	file, err := os.Open(s.path)
	if err != nil {
		return errors.Join(errDamaged, err)
	}
	defer file.Close()
	var buffer []byte
	for i, wanted := range terms {
		bucket := wanted.bucket(len(s.Buckets) - 1)
		size := int(s.Buckets[bucket+1] - s.Buckets[bucket])
		buffer = slices.Grow(buffer[:0], size)[:size]
		if _, err := file.ReadAt(buffer, s.bucketsAt+s.Buckets[bucket]); err != nil {
			return errors.Join(errDamaged, err)
		}
		data, err := unseal(buffer)
		if err != nil {
			return err
		}
		readBucket(data, wanted, func(p posting) { yield(i, p) })
	}
	return nil
}

// readBucket yields the postings of one of a bucket's terms.
func readBucket(data []byte, wanted term, yield func(posting)) {
	next := func() uint32 {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return uint32(n)
	}
	for len(data) > 0 {
		found := term(binary.LittleEndian.Uint64(data))
		data = data[8:]
		length := next()
		rest := data[length:]
		for found == wanted && len(data) > len(rest) {
			yield(posting{file: next(), count: next(), passages: next()})
		}
		data = rest
	}
}
