package update_test

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/update"
)

const first, second, third = "7.7.0-test", "7.7.1-test", "7.7.2-test"

var (
	resident = filepath.Base(self.Resident())
	names    = slices.Compact([]string{filepath.Base(self.Window()), filepath.Base(self.Console()), resident})
)

// world is a folder of our programs at the first version, and a feed.
type world struct {
	t        *testing.T
	dir, key string
	program  []byte
	server   *releasetest.Server
}

func newWorld(t *testing.T, program string) *world {
	w := &world{t: t, dir: filepath.Join(machinetest.Isolate(t).Home, "AOCI Tray"), server: releasetest.Start()}
	t.Cleanup(w.server.Close)
	var public string
	public, w.key = update.NewKey()
	t.Setenv("TEST_FEED", w.server.URL+"/latest/feed.json")
	t.Setenv("TEST_KEY", public)
	w.program = w.read(program)
	w.lay(first)
	return w
}

func (w *world) read(path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(w.t, err)
	return data
}

func (w *world) as(version string) []byte {
	return bytes.ReplaceAll(w.program, []byte(first), []byte(version))
}

// lay writes the programs as an installer would.
func (w *world) lay(version string) {
	require.NoError(w.t, os.MkdirAll(w.dir, 0o755))
	for _, name := range names {
		require.NoError(w.t, os.WriteFile(filepath.Join(w.dir, name), w.as(version), 0o755))
	}
}

// publish signs, as one version, a package whose programs are another or the same.
func (w *world) publish(version, programs string) {
	var entries []releasetest.Entry
	for _, name := range names {
		entries = append(entries, releasetest.Entry{Name: "aoci-tray/" + name, Data: w.as(programs)})
	}
	path, feed := filepath.Join(w.t.TempDir(), "package.zip"), filepath.Join(w.t.TempDir(), "feed.json")
	require.NoError(w.t, os.WriteFile(path, releasetest.Pack(path, entries...), 0o600))
	require.NoError(w.t, update.WriteFeed(feed, w.key, version, "What is new.",
		update.Package{GOOS: "plan9", GOARCH: "arm", Path: path}, update.Package{GOOS: runtime.GOOS, GOARCH: runtime.GOARCH, Path: path}))
	w.server.Put("/latest/package.zip", w.read(path))
	w.server.Put("/latest/feed.json", w.read(feed))
}

func (w *world) run(name string, env []string, args ...string) proc.Result {
	result, err := proc.Run(w.t.Context(), proc.Spec{Path: filepath.Join(w.dir, name), Args: args, Env: env})
	require.NoError(w.t, err)
	return result
}

// update returns the version that was installed, or the code of the refusal.
func (w *world) update(version string) string {
	return string(w.run(resident, nil, "update", version).Stdout)
}

// version is what all the programs say they are. They must agree.
func (w *world) version() string {
	var versions []string
	for _, name := range names {
		versions = append(versions, strings.Fields(string(w.run(name, nil, "--version").Stdout))[2])
	}
	require.Len(w.t, slices.Compact(slices.Clone(versions)), 1, "mixed programs: %v", versions)
	return versions[0]
}

// updateTwiceWhileRunning is the same on every system, but only Windows locks a running program.
func updateTwiceWhileRunning(t *testing.T, program string) {
	w := newWorld(t, program)
	var stops []func()
	for _, version := range []string{second, third} {
		for _, name := range names {
			cmd := proc.Command(filepath.Join(w.dir, name), "wait")
			in, _ := cmd.StdinPipe()
			out, _ := cmd.StdoutPipe()
			require.NoError(t, cmd.Start())
			answers := func() {
				_, _ = io.WriteString(in, "there?\n")
				_, err := bufio.NewReader(out).ReadString('\n')
				assert.NoError(t, err)
			}
			answers()
			stops = append(stops, func() { answers(); _ = in.Close(); assert.NoError(t, cmd.Wait()) })
		}
		w.publish(version, version)
		assert.Equal(t, version, w.update(version))
		assert.Equal(t, version, w.version())
	}
	for _, stop := range stops {
		stop()
	}
	assert.Eventually(t, func() bool {
		w.run(resident, nil, "--version")
		old, _ := filepath.Glob(filepath.Join(w.dir, ".*.old-*"))
		return len(old) == 0
	}, 30*time.Second, 10*time.Millisecond, "a start clears the old programs away")
}
