package index

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/store"
)

func versionNumber(i int) Version { return Version{aoci.CodeFile: fmt.Appendln(nil, "entry", i)} }

func TestBackupsKeepTheNewestAndTheFullest(t *testing.T) {
	shelf := Shelf{dir: t.TempDir()}
	require.NoError(t, shelf.Put(Version{aoci.CodeFile: bytes.Repeat([]byte("entry\n"), 500)}))
	for i := range 2 * backupsKept {
		require.NoError(t, shelf.Put(versionNumber(i)))
		require.NoError(t, shelf.Put(versionNumber(i)))
	}
	backups := shelf.List()
	require.Len(t, backups, backupsKept+1)
	assert.Equal(t, 500, backups[backupsKept].Entries)
}

func TestANewBackupIsKeptAfterAClockThatWasAheadIsCorrected(t *testing.T) {
	shelf := Shelf{dir: t.TempDir()}
	for i := range backupsKept {
		require.NoError(t, shelf.Put(versionNumber(i)))
	}
	for _, backup := range shelf.List() {
		backup.At = backup.At.Add(365 * 24 * time.Hour)
		require.NoError(t, os.Rename(shelf.path(backup.Name), shelf.path(backup.fileName())))
	}
	require.NoError(t, shelf.Put(versionNumber(backupsKept)))
	for age, backup := range shelf.List()[:backupsKept] {
		version, err := shelf.Open(backup.Name)
		require.NoError(t, err)
		assert.Equal(t, versionNumber(backupsKept-age), version)
	}
}

func TestBackupsJoinThoseThatTheNewFolderHas(t *testing.T) {
	gate := NewGate(store.Open(t.TempDir()), nil)
	require.NoError(t, gate.Backups("/old").Put(versionNumber(1)))
	require.NoError(t, gate.Backups("/new").Put(versionNumber(2)))
	require.NoError(t, gate.Follow("/old", "/new"))
	assert.Len(t, gate.Backups("/new").List(), 2)
	gate.Unfollow("/old", "/new")
	assert.Len(t, gate.Backups("/new").List(), 1)
	assert.Len(t, gate.Backups("/old").List(), 1)
}
