package watch

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

func mustCover(t *testing.T, s source, root string) (release func()) {
	release, err := s.cover(root)
	require.NoError(t, err)
	return release
}

func TestWatchingHoldsNoFolderOpen(t *testing.T) {
	var saved atomic.Bool
	s := newSource(func(e event) {
		if filepath.Base(e.path) == "已保存.go" {
			saved.Store(true)
		}
	})
	defer s.close()
	// Wine follows only the folders that are made after the watch began.
	top := filepath.VolumeName(os.TempDir()) + `\`
	defer mustCover(t, s, top)()
	parent, err := os.MkdirTemp(top, "watched")
	require.NoError(t, err)
	root := filepath.Join(parent, "project")
	time.Sleep(2 * readEvery)
	require.NoError(t, os.Mkdir(root, 0o755))
	defer mustCover(t, s, root)()
	require.Eventually(t, func() bool {
		return os.WriteFile(filepath.Join(root, "已保存.go"), []byte("x"), 0o644) == nil && saved.Load()
	}, 30*time.Second, 100*time.Millisecond)

	require.NoError(t, os.Rename(root, root+"2"))
	require.NoError(t, os.Rename(parent, parent+"2"))
	require.NoError(t, os.RemoveAll(parent+"2"))
}

func TestADriveIsClosedWithItsLastProject(t *testing.T) {
	s := newSource(func(event) {}).(*drives)
	releaseOne, releaseOther := mustCover(t, s, t.TempDir()), mustCover(t, s, t.TempDir())
	require.Len(t, s.byTop, 1)
	d := s.byTop[filepath.VolumeName(os.TempDir())+`\`]
	isOpen := func() bool {
		return windows.GetFileInformationByHandle(d.handle, &windows.ByHandleFileInformation{}) == nil
	}

	releaseOne()
	assert.Never(t, func() bool { return !isOpen() }, 2*readEvery, readEvery/5)
	releaseOther()
	s.close()
	assert.False(t, isOpen())
	assert.Empty(t, s.byTop)
}

func TestAHungOrFailedDriveLeavesTheOthersAlone(t *testing.T) {
	lost := make(chan string, 10)
	s := newSource(func(e event) {
		if filepath.Base(e.path) == "project" {
			lost <- e.path
		}
	}).(*drives)
	// This drive never opens.
	hung := newDrive(`Y:\`)
	s.byTop[hung.top] = hung
	s.join(hung.top, `Y:\project`)

	root := filepath.Join(t.TempDir(), "project")
	release := mustCover(t, s, root)
	s.byTop[filepath.VolumeName(root)+`\`].stop()
	s.close()
	release()
	require.Len(t, lost, 1)
	assert.Equal(t, root, <-lost)
}

func TestAUSBDiskIsKnownWhateverItsRemovalPolicy(t *testing.T) {
	const busSATA, busNVMe = 11, 17
	disk := func(bus, quickRemoval byte) func(uint32, []byte, []byte) error {
		return func(control uint32, _, answer []byte) error {
			if control == queryProperty {
				answer[busTypeOffset] = bus
			} else {
				answer[deviceHotplugOffset] = quickRemoval
			}
			return nil
		}
	}
	assert.True(t, canBeUnplugged(disk(busUSB, 0)))
	assert.True(t, canBeUnplugged(disk(busSATA, 1)))
	assert.False(t, canBeUnplugged(disk(busNVMe, 0)))
}
