package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
)

func existing(t *testing.T, mode os.FileMode) string {
	path := filepath.Join(t.TempDir(), "file.yml")
	require.NoError(t, os.WriteFile(path, []byte("old"), mode))
	return path
}

func assertHolds(t *testing.T, path, want string) {
	t.Helper()
	got, err := atomicfile.Read(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1, "no draft is left")
}

func TestALinkStaysALinkAndItsTargetKeepsItsMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege on Windows")
	}
	target := existing(t, 0o640)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(target, link))
	require.NoError(t, atomicfile.Write(link, []byte("new"), 0o600))
	assertHolds(t, target, "new")
	assert.Equal(t, target, atomicfile.Target(link))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	path := existing(t, 0o444)
	assert.Equal(t, "file_read_only", fault.Code(atomicfile.Write(path, []byte("new"), 0o644)))
	assertHolds(t, path, "old")
}

func TestAFailedLastLookKeepsTheOldContent(t *testing.T) {
	path, changed := existing(t, 0o644), errors.New("changed meanwhile")
	require.ErrorIs(t, atomicfile.WriteIf(path, []byte("new"), 0o644, func() error { return changed }), changed)
	assertHolds(t, path, "old")
}

func TestABriefLockIsWaitedOutAndALastingOneIsNamed(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows locks open files")
	}
	path := existing(t, 0o644)
	holder, err := os.Open(path)
	require.NoError(t, err)
	assert.Equal(t, "file_locked", fault.Code(atomicfile.Write(path, []byte("new"), 0o644)))
	assertHolds(t, path, "old")

	time.AfterFunc(200*time.Millisecond, func() { _ = holder.Close() })
	require.NoError(t, atomicfile.Write(path, []byte("new"), 0o644))
	assertHolds(t, path, "new")
}
