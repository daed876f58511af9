package patch

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// Origin gives back what removing rows cannot know: how an empty list was spelled before they came.
type Origin struct {
	// Hash is that of the file as removing the rows leaves it, if nobody else has changed it.
	Hash string `json:"hash"`
	// Edits lead from there to the first bytes. They hold brackets and blanks, not people's text.
	Edits []udiff.Edit `json:"edits,omitempty"`
}

// Origin describes the file, which holds an empty list, before rows are added to it.
func (f *Document) Origin() (Origin, error) {
	filled, err := f.Apply(Edit{Add: []Map{{"id": "row"}}})
	if err != nil {
		return Origin{}, err
	}
	emptied, err := filled.Apply(Edit{Remove: []Place{{len(f.Entries), 0}}})
	if err != nil {
		return Origin{}, err
	}
	origin := Origin{Hash: hash(emptied.Bytes())}
	if f.NoList { // DSH would not start with such a file as it was.
		return origin, nil
	}
	// The differ counts characters, so it gets each byte that is not UTF-8 as a "?" of the same length.
	origin.Edits = udiff.Strings(sameLengthUTF8(emptied.Bytes()), sameLengthUTF8(f.Bytes()))
	return origin, nil
}

// Restore returns the first bytes of a file whose rows have left, or false if it has changed otherwise.
func (o Origin) Restore(data []byte) ([]byte, bool) {
	first, err := udiff.ApplyBytes(data, o.Edits)
	return first, err == nil && hash(data) == o.Hash
}

func sameLengthUTF8(data []byte) string {
	text := slices.Clone(data)
	for at := 0; at < len(text); {
		character, size := utf8.DecodeRune(text[at:])
		if character == utf8.RuneError && size == 1 {
			text[at] = '?'
		}
		at += size
	}
	return string(text)
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
