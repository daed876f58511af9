package patch

import (
	"crypto/sha256"
	"fmt"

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
func (f *File) Origin() (Origin, error) {
	filled, err := f.Apply(Edit{Add: []Map{{"id": "row"}}})
	if err != nil {
		return Origin{}, err
	}
	emptied, err := filled.Apply(Edit{Remove: []Place{{len(f.Entries), 0}}})
	if err != nil {
		return Origin{}, err
	}
	origin := Origin{Hash: hash(emptied.Bytes())}
	if !f.NoList { // DSH would not start with such a file as it was.
		origin.Edits = udiff.Bytes(emptied.Bytes(), f.Bytes())
	}
	return origin, nil
}

// Restore returns the first bytes of a file whose rows have left, or false if it has changed otherwise.
func (o Origin) Restore(data []byte) ([]byte, bool) {
	first, err := udiff.ApplyBytes(data, o.Edits)
	return first, err == nil && hash(data) == o.Hash
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
