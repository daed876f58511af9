package cli_test

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/update"
)

const trayBefore, trayAfter = "7.7.0-test", "7.7.1-test"

var testSigningKey = base64.StdEncoding.EncodeToString(make([]byte, 32))

// updatableTray names a closed port as its feed, so that one build serves every run: a test answers as its proxy.
func updatableTray(t *testing.T) string {
	public, err := update.PublicKeyOf(testSigningKey)
	require.NoError(t, err)
	program := traytest.Recipe()
	program.LDFlags = "-X aocitray/backend/buildinfo.Version=" + trayBefore +
		" -X aocitray/backend/update.FeedURL=http://127.0.0.1:1/feed.json -X aocitray/backend/update.PublicKey=" + public
	return machinetest.Build(t, program)
}

func TestRowsAndProjectsFollowAnUpgradeARollbackAndARepair(t *testing.T) {
	const newer = "0.1.0-rc24"
	m := traytest.New(t, aocitest.StandIn(t)).WithReleases()
	require.NoError(t, m.Releases.Add(newer, aocitest.Build(t, runtime.GOOS, newer)))
	m.Exits(2, "install", "--use", "")
	m.Exits(2, "install", "--version", "latest")
	m.Exits(3, "rollback")
	m.Must("install")
	m.Attach(aocitest.Indexed(t, m.Aoci, "shop"), "--entry", "direct")
	lastCheckedBy := func() string {
		runs, err := m.Store.Runs("shop")
		require.NoError(t, err)
		return runs[len(runs)-1].AociVersion
	}
	rows := func() string { return filepath.ToSlash(gittest.Read(t, m.DSHHome, "cordis.patch.yml")) }
	atFirst := rows()

	switched := traytest.JSON[engine.Switched](m, 0, "install", "--version", newer, "--per-user")
	assert.Equal(t, newer, lastCheckedBy())
	assert.Contains(t, rows(), filepath.ToSlash(switched.Aoci.Path))
	assert.NotEqual(t, atFirst, rows())

	switched = traytest.JSON[engine.Switched](m, 0, "rollback")
	assert.Equal(t, m.Aoci.Version, lastCheckedBy())
	assert.Equal(t, atFirst, rows())

	require.NoError(t, os.Remove(switched.Aoci.Path))
	status := traytest.JSON[engine.Overview](m, 1, "check")
	assert.Equal(t, state.ActionRepairAoci, status.Projects[0].Next)
	m.Must("install")
	status = traytest.JSON[engine.Overview](m, 0, "status")
	assert.Equal(t, state.Aligned, status.Projects[0].State)
}

func TestTheResidentTakesDroppedFilesUpdatesItselfAndRestarts(t *testing.T) {
	program, err := os.ReadFile(updatableTray(t))
	require.NoError(t, err)
	m := traytest.New(t, aocitest.StandIn(t)).WithReleases()
	var entries []releasetest.Entry
	for _, path := range slices.Compact([]string{self.Window(), self.Console(), self.Resident()}) {
		require.NoError(t, os.WriteFile(filepath.Join(m.Home, filepath.Base(path)), program, 0o755))
		entries = append(entries, releasetest.Entry{Name: filepath.Base(path), Data: bytes.ReplaceAll(program, []byte(trayBefore), []byte(trayAfter))})
	}
	dist := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dist, "new.zip"), releasetest.Pack(".zip", entries...), 0o600))
	require.NoError(t, update.WriteFeed(filepath.Join(dist, "feed.json"), testSigningKey, trayAfter, "",
		update.Package{GOOS: runtime.GOOS, GOARCH: runtime.GOARCH, Path: filepath.Join(dist, "new.zip")}))
	for _, name := range []string{"new.zip", "feed.json"} {
		m.Releases.Put("/"+name, []byte(gittest.Read(t, dist, name)))
	}
	require.NoError(t, m.Store.Settings.Update(func(s *store.Settings) { s.Network.Proxy = m.Releases.URL }))

	var resident apiclient.Address
	runs := func(version string) func() bool {
		return func() bool {
			var status update.Standing
			resident, _ = apiclient.Find(m.Store)
			return resident.Host != "" && resident.Call(t.Context(), "update.status", api.None{}, &status) == nil && status.Version == version
		}
	}
	old := proc.Command(filepath.Join(m.Home, self.Exe("aoci-tray")), "serve")
	require.NoError(t, old.Start())
	defer func() {
		_ = resident.Call(t.Context(), "app.quit", api.None{}, nil)
		assert.Eventually(t, func() bool { return !filelock.Held(apiclient.LockPath(m.Store)) }, time.Minute, 20*time.Millisecond)
		_ = old.Process.Kill()
		_ = old.Wait()
	}()
	require.Eventually(t, runs(trayBefore), time.Minute, 20*time.Millisecond)

	dropped := func(name string) release.GivenFile {
		return release.GivenFile{Name: name, Data: m.Releases.File(releasetest.Path(m.Aoci.Version, name))}
	}
	var switched engine.Switched
	require.NoError(t, resident.Call(t.Context(), "aoci.install", release.Options{
		Archive: dropped(release.AssetName(m.Aoci.Version, runtime.GOOS, runtime.GOARCH)), Sums: dropped(releasetest.Sums),
	}, &switched))
	assert.Equal(t, release.VouchSupplied, switched.Aoci.Vouch)
	assert.Empty(t, m.Releases.Requests())

	var status update.Standing
	require.NoError(t, resident.Call(t.Context(), "update.apply", api.UpdateRequest{Version: trayAfter}, &status))
	assert.Equal(t, trayAfter, status.Installed)
	require.NoError(t, resident.Call(t.Context(), "update.restart", api.None{}, nil))
	require.Eventually(t, runs(trayAfter), time.Minute, 20*time.Millisecond)
}
