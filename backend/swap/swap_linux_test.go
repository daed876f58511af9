package swap

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheProgramsPathIsNeverEmpty(t *testing.T) {
	file := staged(t)
	watch, err := syscall.InotifyInit1(syscall.IN_NONBLOCK)
	require.NoError(t, err)
	defer syscall.Close(watch)
	_, err = syscall.InotifyAddWatch(watch, filepath.Dir(file.Target), syscall.IN_MOVED_FROM|syscall.IN_DELETE)
	require.NoError(t, err)

	require.NoError(t, file.Commit())
	assert.Equal(t, "new", content(file.Target))
	require.NoError(t, file.Undo())
	assert.Equal(t, "old", content(file.Target))

	departures := make([]byte, 4096)
	n, err := syscall.Read(watch, departures)
	require.NoError(t, err)
	assert.Contains(t, string(departures[:n]), filepath.Base(file.staged())+"\x00")
	assert.NotContains(t, string(departures[:n]), filepath.Base(file.Target)+"\x00")
}
