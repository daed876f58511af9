package search

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/source"
)

// oneFile stands for a repository, since there is no Git under Wine.
type oneFile struct {
	text  string
	stamp uint64
}

func (f *oneFile) Head() string { return "" }

func (*oneFile) Repositories() []string { return nil }

func (f *oneFile) Read(path string) (source.File, error) { return source.Decode(path, []byte(f.text)) }

func (f *oneFile) Scan(context.Context) ([]source.Stamped, error) {
	return []source.Stamped{{Path: "库存.go", Stamp: f.stamp}}, nil
}

// Windows refuses to delete an open file.
func TestASegmentThatIsOpenElsewhereDoesNotStopAnUpdate(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	file := &oneFile{"apple", 1}
	open := func() *view {
		v := newView(root, filepath.Join(data, "index"), filepath.Join(data, "lock"))
		v.scanner = file
		return v
	}
	look := func(x *view) {
		x.scanned, _ = file.Scan(t.Context())
		require.NoError(t, x.update(t.Context()))
	}
	matches := func(x *view, word string) int {
		postings, err := x.read([]term{termOf(word)})
		require.NoError(t, err)
		return len(postings[0])
	}
	first, second := open(), open()
	look(first)
	assert.Equal(t, 1, matches(first, "apple"))
	old, err := filepath.Glob(filepath.Join(first.dir, "*"+segmentType))
	require.NoError(t, err)
	held, err := os.Open(old[0])
	require.NoError(t, err)
	defer held.Close()

	*file = oneFile{"melon", 3}
	for _, x := range []*view{second, first} {
		look(x)
		assert.Equal(t, []int{0, 1}, []int{matches(x, "apple"), matches(x, "melon")})
	}
	require.NoError(t, held.Close())
	look(second)
	assert.NoFileExists(t, old[0])
}
