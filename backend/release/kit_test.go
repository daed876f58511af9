package release_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/store"
)

const first, second, third = aocitest.Version, "0.1.0-rc24", "0.1.0-rc25"

// world is a scratch account with a release server that offers three versions of the stand-in.
type world struct {
	*release.Manager
	machinetest.Machine
	t      *testing.T
	store  *store.Store
	server *releasetest.Server
	target string
}

var archives = map[string][]byte{}

func newWorld(t *testing.T) *world {
	w := &world{t: t, Machine: machinetest.Isolate(t), server: releasetest.Start()}
	t.Cleanup(w.server.Close)
	t.Setenv("AOCI_TRAY_RELEASES", w.server.URL)
	w.store, w.target = store.Open(w.DataDir), filepath.Join(w.BinDir, self.Exe("aoci"))
	w.Manager = release.New(w.store)
	for _, version := range []string{first, second, third} {
		if archives[version] == nil {
			packer := releasetest.Start()
			require.NoError(t, packer.Add(version, write(t, filepath.Join(t.TempDir(), "aoci"), standIn(t, version))))
			archives[version] = packer.File(releasetest.Path(version, asset(version)))
			packer.Close()
		}
		w.server.AddArchive(version, asset(version), archives[version])
	}
	return w
}

// standIn changes the version inside the program, because under Wine nothing can be built.
func standIn(t *testing.T, version string) []byte {
	path := standInPath(t)
	return bytes.ReplaceAll(read(t, path), []byte(first), []byte(version))
}

func asset(version string) string { return release.AssetName(version, runtime.GOOS, runtime.GOARCH) }

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func write(t *testing.T, path string, data []byte) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data, 0o755))
	return path
}

func (w *world) install(o release.Options) release.Installed {
	w.t.Helper()
	installed, err := w.Install(w.t.Context(), o)
	require.NoError(w.t, err)
	return installed
}

func (w *world) refuses(code string, o release.Options) i18n.Args {
	w.t.Helper()
	_, err := w.Install(w.t.Context(), o)
	require.Equal(w.t, code, fault.Code(err), "%v", err)
	return fault.From(err).Args
}

// running is the version that the recorded path really answers with, as a new process would find it.
func (w *world) running() string {
	w.t.Helper()
	program, err := release.New(w.store).Program(w.t.Context())
	if err != nil {
		return fault.Code(err)
	}
	version, err := aoci.VersionOf(w.t.Context(), program.Path)
	require.NoError(w.t, err)
	assert.Equal(w.t, program.Version, version)
	return version
}

func (w *world) rollBack() {
	w.t.Helper()
	_, err := w.Rollback(w.t.Context())
	require.NoError(w.t, err)
}

func (w *world) network(change func(*store.NetworkSettings)) {
	require.NoError(w.t, w.store.Settings.Update(func(s *store.Settings) { change(&s.Network) }))
}

func (w *world) sums(version string) []byte {
	return w.server.File(releasetest.Path(version, releasetest.Sums))
}

// upgradeTwiceUnderARunningServer is the same on every system, but only Windows locks a running program.
func upgradeTwiceUnderARunningServer(t *testing.T) {
	w := newWorld(t)
	var sessions []*aoci.RunningServer
	for _, version := range []string{first, second, third} {
		installed := w.install(release.Options{Version: version})
		assert.Equal(t, version, w.running())
		sessions = append(sessions, aocitest.Connect(t, installed.Program, t.TempDir()))
	}
	assert.Equal(t, second, w.Status().Previous)
	w.rollBack()
	assert.Equal(t, second, w.running())
	assert.Equal(t, third, w.Status().Previous)
	require.NoError(t, w.Remove(t.Context()))
	assert.NoDirExists(t, filepath.Dir(w.BinDir))
	for i, version := range []string{first, second, third} {
		assert.Equal(t, version, sessions[i].InitializeResult().ServerInfo.Version)
		tools, err := sessions[i].ListTools(t.Context(), nil)
		require.NoError(t, err)
		assert.Len(t, tools.Tools, 9)
	}
}
