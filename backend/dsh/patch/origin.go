package patch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

// Origin gives back what removing rows cannot know: how an empty list was spelled before they came.
type Origin struct {
	// Hash is that of the file as removing the rows leaves it, if nobody else has changed it.
	Hash string `json:"hash"`
	// Text belongs in the place of the bytes from From to To.
	From int    `json:"from"`
	To   int    `json:"to"`
	Text []byte `json:"text"`
}

// Origin describes the file, which holds an empty list, before rows are added to it.
func (f *File) Origin() (Origin, error) {
	filled, err := f.Apply(Edit{Add: []Map{{"id": "row"}}})
	if err != nil {
		return Origin{}, err
	}
	emptied, err := filled.Apply(Edit{Remove: []Place{{len(f.Entries), 0}}})
	if err != nil {
		return Origin{}, err
	}
	before, after := f.Bytes(), emptied.Bytes()
	if f.NoList {
		before = after // DSH would not start with it as it was.
	}
	from, to, end := 0, len(after), len(before)
	for from < min(to, end) && before[from] == after[from] {
		from++
	}
	for from < min(to, end) && before[end-1] == after[to-1] {
		to, end = to-1, end-1
	}
	return Origin{Hash: hash(after), From: from, To: to, Text: before[from:end]}, nil
}

// Restore returns the first bytes of a file whose rows have left, or false if it has changed otherwise.
func (o Origin) Restore(data []byte) ([]byte, bool) {
	if hash(data) != o.Hash || o.From < 0 || o.From > o.To || o.To > len(data) {
		return nil, false
	}
	return bytes.Join([][]byte{data[:o.From], o.Text, data[o.To:]}, nil), true
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
