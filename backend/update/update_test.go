package update_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/crashpoint/crashtest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/self"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/store"
	"aocitray/backend/swap"
	"aocitray/backend/update"
)

func program(t *testing.T) string {
	return machinetest.Build(t, machinetest.Program{Package: "./backend/update/testdata/program", Name: self.Exe("program"), Tags: "crashpoints"})
}

func TestUpdatingTwiceLeavesRunningProgramsAlone(t *testing.T) {
	updateTwiceWhileRunning(t, program(t))
}

func TestOnlyANewerReleaseSignedForThisPlatformIsInstalled(t *testing.T) {
	w := newWorld(t, program(t))
	w.lay(second)
	w.publish(first, first)
	assert.Equal(t, "update_not_offered", w.update(first), "an older one")

	genuine := w.server.File("/latest/feed.json")
	w.server.Put("/latest/feed.json", bytes.ReplaceAll(genuine, []byte(first), []byte(third)))
	assert.Equal(t, "update_unsigned", w.update(third), "an older one under a new number")

	w.publish(third, third)
	assert.Equal(t, "update_not_offered", w.update("7.7.9-test"), "not the one agreed to")
	w.server.Misbehave("package.zip", releasetest.Corrupt)
	assert.Equal(t, "download_mismatch", w.update(third))
	w.server.Misbehave("package.zip", nil)
	w.server.Put("/latest/feed.json", bytes.ReplaceAll(w.server.File("/latest/feed.json"), []byte("plan9/arm"), []byte(runtime.GOOS+"/"+runtime.GOARCH)))
	assert.Equal(t, "update_unsigned", w.update(third), "another platform's")

	w.publish(third, first)
	assert.Equal(t, "update_wont_start", w.update(third), "not what it says it is")

	_, w.key = update.NewKey()
	w.publish(third, third)
	assert.Equal(t, "update_unsigned", w.update(third), "another key's")
	assert.Equal(t, second, w.version())
}

func TestNothingIsAskedOrFetchedWithoutConsent(t *testing.T) {
	w := newWorld(t, program(t))
	w.publish(second, second)
	s, now := store.Open(store.DefaultDir()), time.Now()
	updater := update.New(s)
	assert.False(t, updater.Status().Enabled)
	assert.Equal(t, "update_disabled", fault.Code(updater.Apply(t.Context(), second)))

	update.FeedURL, update.PublicKey = os.Getenv("TEST_FEED"), os.Getenv("TEST_KEY")
	defer func() { update.FeedURL, update.PublicKey = "", "" }()
	require.NoError(t, updater.LookIfDue(t.Context(), now))
	assert.Empty(t, w.server.Requests())

	require.NoError(t, s.Settings.Update(func(s *store.Settings) { s.Network.CheckReleases = true }))
	for hour := range time.Duration(48) {
		require.NoError(t, updater.LookIfDue(t.Context(), now.Add(hour*time.Hour)))
	}
	assert.Equal(t, []string{"/latest/feed.json", "/latest/feed.json"}, w.server.Requests())
	assert.Equal(t, second, updater.Status().Available)
	assert.Equal(t, "What is new.", updater.Status().Notes)
	notices, _ := s.Notices.Read()
	assert.Len(t, notices.Items, 1)
}

func (w *world) crash(f crashtest.Fault) (exit int) {
	require.NoError(w.t, os.RemoveAll(w.dir))
	require.NoError(w.t, os.RemoveAll(store.DefaultDir()))
	w.lay(first)
	result := w.run(resident, []string{f.Env}, "update", second)
	require.Contains(w.t, string(result.Stderr), "crashpoint", f)
	return result.Exit
}

// firstRenameOfTheSwap leaves what a kill inside selfupdate would, where no crash point can stand.
func (w *world) firstRenameOfTheSwap(target string) {
	var journal struct{ Files []swap.Replacement }
	require.NoError(w.t, json.Unmarshal(w.read(filepath.Join(w.dir, ".aoci-tray-update.json")), &journal))
	for _, file := range journal.Files {
		if file.Target == filepath.Base(target) {
			require.NoError(w.t, os.Rename(target, filepath.Join(w.dir, file.Aside)))
		}
	}
	require.NoFileExists(w.t, target)
}

func TestAfterAFaultAtAnyMomentAProgramStartsAndMakesAllOneVersion(t *testing.T) {
	w := newWorld(t, program(t))
	w.publish(second, second)
	mends := func(f crashtest.Fault) string {
		starter := resident
		if !paths.Exists(filepath.Join(w.dir, starter)) {
			starter = names[0]
		}
		require.Zero(t, w.run(starter, nil, "--version").Exit, f)
		return w.version()
	}
	var lastSwap crashtest.Fault
	for _, f := range crashtest.Faults(t, w.run(resident, []string{crashtest.Count}, "update", second).Stderr, 8, "swap") {
		exit := w.crash(f)
		now := mends(f)
		if f.Kind != "kill" {
			require.Equal(t, exit == 0, now == second, "%v: the report was untrue", f)
		}
		if now != second {
			require.Equal(t, second, w.update(second), f)
		}
		if f.Kind == "kill" && f.Step == "swap" {
			lastSwap = f
			w.crash(f)
			w.firstRenameOfTheSwap(f.Path)
			require.Equal(t, second, mends(f))
		}
	}

	w.crash(lastSwap)
	w.firstRenameOfTheSwap(lastSwap.Path)
	require.NoError(t, os.Remove(filepath.Join(w.dir, "."+resident+".new")))
	w.run(names[0], nil, "--version")
	assert.Equal(t, first, w.version(), "with the new program lost, all go back")

	w.crash(lastSwap)
	w.lay(third)
	assert.Equal(t, third, mends(lastSwap), "an installer's later work stands")

	w.crash(lastSwap)
	require.NoError(t, os.Rename(w.dir, w.dir+" moved"))
	w.dir += " moved"
	assert.Equal(t, second, mends(lastSwap), "the journal moves with the folder")
}
