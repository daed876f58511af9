package watch

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestWatchingHoldsNoFolderOpen(t *testing.T) {
	var saved atomic.Bool
	s := newSource(func(e event) {
		if filepath.Base(e.path) == "已保存.go" {
			saved.Store(true)
		}
	}, func() {})
	defer s.close()
	// Wine follows only the folders that are made after the watch began.
	top := filepath.VolumeName(os.TempDir()) + `\`
	require.NoError(t, s.cover(top))
	parent, err := os.MkdirTemp(top, "watched")
	require.NoError(t, err)
	root := filepath.Join(parent, "project")
	time.Sleep(2 * readEvery)
	require.NoError(t, os.Mkdir(root, 0o755))
	require.NoError(t, s.cover(root))
	require.Eventually(t, func() bool {
		return os.WriteFile(filepath.Join(root, "已保存.go"), []byte("x"), 0o644) == nil && saved.Load()
	}, 30*time.Second, 100*time.Millisecond)

	require.NoError(t, os.Rename(root, root+"2"))
	require.NoError(t, os.Rename(parent, parent+"2"))
	require.NoError(t, os.RemoveAll(parent+"2"))
}
