package dsh

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// syncer returns a function that runs another process of ours on the same folders.
func (w *world) syncer() func(crash string, steps ...string) proc.Result {
	program := machinetest.Build(w.t, machinetest.Program{Package: "./backend/dsh/testdata/syncer", Name: self.Exe("syncer"), Tags: "crashpoints"})
	return func(crash string, steps ...string) proc.Result {
		result, err := proc.Run(w.t.Context(), proc.Spec{Path: program, Args: append([]string{w.Self, w.aoci}, steps...), Env: []string{"AOCI_TRAY_CRASH=" + crash}})
		assert.NoError(w.t, err)
		return result
	}
}

// saveSetting writes as later DSH releases do: under the profile's lock it parses the file,
// appends an entry, writes the whole of it in its own style, and renames that into place.
func (w *world) saveSetting(id string) {
	lock := filepath.Join(filepath.Dir(w.web), "package.json.lock")
	require.Eventually(w.t, func() bool {
		file, err := os.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_, _ = fmt.Fprintln(file, os.Getpid())
			_ = file.Close()
		}
		return err == nil
	}, 2*time.Minute, time.Millisecond)
	defer os.Remove(lock)
	var document, entry yaml.Node
	require.NoError(w.t, yaml.Unmarshal([]byte(w.read(w.web)), &document))
	require.NoError(w.t, entry.Encode(map[string]any{"id": id, "config": map[string]any{"on": true}}))
	list := document.Content[0]
	list.Style, list.Content = 0, append(list.Content, &entry)
	text, err := yaml.Marshal(&document)
	require.NoError(w.t, err)
	time.Sleep(5 * time.Millisecond) // Room for a writer that ignored the lock to lose its row.
	w.write(w.web+".tmp", string(text))
	require.Eventually(w.t, func() bool { return os.Rename(w.web+".tmp", w.web) == nil }, time.Minute, time.Millisecond)
}

func TestEightProcessesAndDSHsSettingsWriterLoseAndDoubleNothing(t *testing.T) {
	w := newWorld(t)
	run, rounds := w.syncer(), 2
	if machinetest.Real() {
		rounds = 12
	}
	var running sync.WaitGroup
	want := []string{rows.BridgeID}
	for n := range 8 {
		var steps []string
		for round := range rounds {
			steps = append(steps, fmt.Sprintf("+keep%d-%d", n, round), fmt.Sprint("+brief", n), "+common", fmt.Sprint("-brief", n))
			want = append(want, fmt.Sprintf("mcp-aoci-keep%d-%d", n, round))
		}
		running.Go(func() {
			result := run("", steps...)
			assert.Zero(t, result.Exit, string(result.Stderr))
		})
	}
	busy, done := context.WithCancel(t.Context())
	go func() { running.Wait(); done() }()
	saved := 0
	for ; busy.Err() == nil; saved++ {
		w.saveSetting(fmt.Sprint("setting", saved))
		time.Sleep(30 * time.Millisecond)
	}
	assert.ElementsMatch(t, append(want, "mcp-aoci-common"), w.ids(w.web))
	w.detachAll()
	left, err := patch.Parse([]byte(w.read(w.web)))
	require.NoError(t, err)
	assert.Len(t, left.Entries, saved)
	assert.Empty(t, left.Rows())
}

func TestALivingHoldersLockIsHonoured(t *testing.T) {
	w := newWorld(t)
	lock, longAgo := filepath.Join(filepath.Dir(w.web), "package.json.lock"), time.Now().Add(-time.Hour)
	w.write(lock, fmt.Sprintln(os.Getpid()))
	require.NoError(t, os.Chtimes(lock, longAgo, longAgo))
	w.setProjects(w.project("one", store.EntryShared, "web"))
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := w.Sync(ctx)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, template, w.read(w.web))
	assert.FileExists(t, lock)
}

// Each change is stopped at each of its writes in turn, and finished by the next run.
func TestEveryInterruptedWriteIsFinishedByTheNextRun(t *testing.T) {
	w := newWorld(t)
	run, kinds := w.syncer(), []string{"kill", "full", "locked", "unsupported"}
	const first = "[ ] # mine\n"
	w.write(w.web, first)
	untouched := w.tree(w.DSHHome)
	reset := func(tree map[string]string) {
		require.NoError(t, os.RemoveAll(w.DataDir))
		require.NoError(t, os.RemoveAll(w.DSHHome))
		for path, content := range tree {
			if content != "folder" {
				w.write(path, content)
			}
		}
	}
	projects := []store.Project{w.project("one", store.EntryDirect, "web"), w.project("two", store.EntryShared)}
	points := 0
	for _, change := range []func(){
		func() { w.setProjects(projects...) },
		func() { w.aoci = w.program("moved", "aoci") },
		func() { w.setProjects(w.project("one", store.EntryDirect)) },
		func() { w.setProjects() },
	} {
		change()
		start := w.tree(w.DSHHome)
		maps.Copy(start, w.tree(w.DataDir))
		moments := bytes.Count(run("count").Stderr, []byte("crashpoint "))
		require.Positive(t, moments)
		want := w.tree(w.DSHHome)
		for n := 1; n <= moments; n++ {
			for i, kind := range kinds {
				if i > 0 && !machinetest.Real() && (n%2 == 0 || i != 1+n%3) {
					continue
				}
				reset(start)
				points++
				crash := fmt.Sprint(kind, ":", n)
				moment := string(run(crash).Stderr)
				names := append(w.ids(w.web), w.ids(w.home)...) // Whole files, and no id twice.
				assert.Len(t, names, len(set(names)), moment)
				lock := filepath.Join(filepath.Dir(w.web), "package.json.lock")
				_ = os.Chtimes(lock, time.Time{}, time.Now().Add(-time.Minute))
				require.Empty(t, w.codes(w.Sync(t.Context())), moment)
				require.Equal(t, want, w.tree(w.DSHHome), moment)
			}
		}
	}
	assert.Equal(t, untouched, w.tree(w.DSHHome))
	assert.Empty(t, w.records())
	t.Logf("%d interruptions", points)
}

func set(names []string) map[string]bool {
	all := map[string]bool{}
	for _, name := range names {
		all[name] = true
	}
	return all
}

func TestAnEditMadeAfterACrashSurvivesTheRecovery(t *testing.T) {
	w := newWorld(t)
	run := w.syncer()
	const theirs = "- id: saved-later\n"
	for n, crashed := 1, true; crashed; n++ {
		w.write(w.web, "- id: first\n")
		crashed = run(fmt.Sprint("kill:", n), "+one").Exit != 0
		_ = os.Remove(filepath.Join(filepath.Dir(w.web), "package.json.lock"))
		w.write(w.web, w.read(w.web)+theirs)
		w.detachAll() // The other way round from what was interrupted.
		require.Equal(t, "- id: first\n"+theirs, w.read(w.web), n)
		require.Empty(t, w.records(), n)
		require.NoDirExists(t, filepath.Join(w.DSHHome, "skills"), n)
	}
}

func TestADeadHoldersLockIsTakenOverOnlyUnderDSHsClaim(t *testing.T) {
	w := newWorld(t)
	const record = "2147483646\n"
	lock := filepath.Join(filepath.Dir(w.web), "package.json.lock")
	claim := lock + ".takeover-" + fmt.Sprintf("%x", sha256.Sum256([]byte(record)))[:16]
	w.write(lock, record)
	w.write(claim, fmt.Sprintln(os.Getpid())) // DSH is taking it over.
	p := w.project("one", store.EntryShared, "web")
	w.setProjects(p)
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := w.Sync(ctx)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, record, w.read(lock))

	require.NoError(t, os.Remove(claim))
	w.attach(p)
	assert.NoFileExists(t, lock)
	assert.NoFileExists(t, claim)
}
