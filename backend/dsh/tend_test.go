package dsh

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func TestTendingCopiesAPatchFileOnlyAfterItHasChanged(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryShared))
	copies, err := filepath.Glob(w.store.Path(store.BackupsFolder, "dsh", ".dsh-*", "last-good.yml"))
	require.NoError(t, err)
	require.Len(t, copies, 1)

	synctest.Test(t, func(t *testing.T) {
		go w.Tend(t.Context(), time.Minute)
		time.Sleep(90 * time.Second)
		require.NoError(t, os.Remove(copies[0]))
		time.Sleep(time.Hour)
		assert.NoFileExists(t, copies[0], "nothing is read while nothing changes")

		edited := w.read(w.home) + "# A note of mine\n"
		w.write(w.home, edited)
		time.Sleep(time.Minute)
		assert.Equal(t, edited, w.read(copies[0]))
	})
}
