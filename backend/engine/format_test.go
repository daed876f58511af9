package engine

import (
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/store/storetest"
)

func TestAFolderOfTheFirstFormatShowsAllThatItHeld(t *testing.T) {
	machinetest.Isolate(t)
	e := New(storetest.Format1(t))
	snapshot := e.Snapshot()
	require.Nil(t, snapshot.Problem)
	assert.Len(t, snapshot.Notices, 1, "nothing was taken for damaged")
	assert.Equal(t, "0.1.0-rc21", snapshot.Aoci.Version)

	shown := map[string]state.State{}
	runCounts, backupCounts := map[string]int{}, map[string]int{}
	for _, p := range snapshot.Projects {
		shown[p.Slug] = p.Shown
		runs, err := e.History.Runs(p.Project)
		require.NoError(t, err)
		runCounts[p.Slug] = len(runs)
		evidence, err := e.History.Last(p.Project)
		require.NoError(t, err)
		assert.Equal(t, p.Root, evidence.Root)
		require.NoError(t, e.History.Export(p.Project, io.Discard))
		shelf := e.Gate.Backups(p.Root)
		for _, backup := range shelf.List() {
			_, err := shelf.Open(backup.Name)
			require.NoError(t, err)
			backupCounts[p.Slug]++
		}
	}
	assert.Equal(t, map[string]state.State{"shop": state.Aligned, "blog": state.Drifted, "notes": state.NeedsIndex}, shown, "the job on the board has ended")
	assert.Equal(t, map[string]int{"shop": 4, "blog": 2, "notes": 1}, runCounts)
	assert.Equal(t, map[string]int{"shop": 3, "blog": 1}, backupCounts)
}

func TestTheScratchOfAKilledJobGoesAfterADay(t *testing.T) {
	e := New(store.Open(t.TempDir()))
	scratch := e.Store.Path(store.JobsFolder, "killed")
	require.NoError(t, os.MkdirAll(scratch, 0o700))
	require.NoError(t, e.prune(time.Now()))
	assert.DirExists(t, scratch)
	require.NoError(t, e.prune(time.Now().Add(25*time.Hour)))
	assert.NoDirExists(t, scratch)
}
