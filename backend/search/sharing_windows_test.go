package search

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
)

// Windows refuses to delete an open file. This needs no Git, so that it runs under Wine too.
func TestASegmentThatIsOpenElsewhereDoesNotStopAnUpdate(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	open := func() *index {
		return &index{dir: filepath.Join(data, "index"), lockPath: filepath.Join(data, "lock"), tree: tree{repo: git.Repo{Root: root}}, damaged: set{}}
	}
	look := func(x *index) {
		require.Eventually(t, func() bool {
			var found findings
			x.tree.top = &node{}
			x.tree.visit(x.tree.top, make([]byte, 4096), &found)
			x.scanned = found.unknown
			return len(x.scanned) == 1 && x.scanned[0].stamp != unsettled
		}, time.Minute, 10*time.Millisecond)
		require.NoError(t, x.update(t.Context()))
	}
	matches := func(x *index, word string) int {
		postings, err := x.read([]term{termOf(word)})
		require.NoError(t, err)
		return len(postings[0])
	}
	gittest.Write(t, root, "库存.go", "apple")
	first, second := open(), open()
	look(first)
	assert.Equal(t, 1, matches(first, "apple"))
	old, err := filepath.Glob(filepath.Join(first.dir, "*"+segmentType))
	require.NoError(t, err)
	held, err := os.Open(old[0])
	require.NoError(t, err)
	defer held.Close()

	gittest.Write(t, root, "库存.go", "melon")
	for _, x := range []*index{second, first} {
		look(x)
		assert.Equal(t, []int{0, 1}, []int{matches(x, "apple"), matches(x, "melon")})
	}
	require.NoError(t, held.Close())
	look(second)
	assert.NoFileExists(t, old[0])
}
