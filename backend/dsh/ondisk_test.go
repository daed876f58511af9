package dsh

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// slips are edits to our rows in the home patch, with the row and the key that each spoils.
var slips = map[string]struct{ old, replacement, id, key string }{
	"a timeout in words":   {"120000", "5min", rows.SharedID, "toolCallTimeoutMs"},
	"a misspelled name":    {"dsh-mcp-client", "dsh-mcp-clinet", rows.SharedID, "name"},
	"no transport":         {"        transport: stdio\n", "", rows.SharedID, "transport"},
	"a misspelled bridge":  {"aoci-bridge.mjs'\n", "aoci-brigde.mjs'\n", rows.BridgeID, "name"},
	"a misspelled dataDir": {"dataDir:", "datadir:", rows.BridgeID, "dataDir"},
}

func (w *world) repair(profile string) {
	w.t.Helper()
	require.Empty(w.t, w.codes(w.Repair(w.t.Context(), "one", w.DSHHome, profile)))
}

func (w *world) listed() (changes []string) {
	for _, change := range w.Standing(w.records()) {
		if change.Kind != store.ChangePatchFile {
			changes = append(changes, string(change.Kind)+" "+change.ID)
		}
	}
	return changes
}

func paused(p store.Project) store.Project {
	p.Paused = true
	return p
}

func TestARowThatDSHRefusesIsNamedWithItsKey(t *testing.T) {
	for name, slip := range slips {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.attach(w.project("one", store.EntryShared))
			w.write(w.store.Path("bridge.json"), `{"parts": {"section": {"why": "available"}}}`)
			sound := w.read(w.home)
			w.edit(w.home, slip.old, slip.replacement)

			c := w.connection("web")
			require.Equal(t, []any{diagnose.Invalid, false}, []any{c.State, c.OK})
			assert.Equal(t, i18n.Args{"id": slip.id, "key": slip.key, "path": w.home}, c.Summary.Args)
			assert.False(t, w.Bridge().Parts[0].On)

			w.repair("web")
			assert.ElementsMatch(t, strings.Fields(sound), strings.Fields(w.read(w.home)))
			assert.Equal(t, diagnose.Saved, w.connection("web").State)
			assert.True(t, w.Bridge().Parts[0].On)
		})
	}
}

func TestSomebodyElsesRowIsValidatedToo(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	w.write(w.web, w.handWritten(p.Root)+"        toolCallTimeoutMs: 5min\n")
	w.attach(p)
	c := w.connection("web")
	assert.Equal(t, []any{diagnose.Invalid, diagnose.RemedyAdopt, "mcp-aoci"}, []any{c.State, c.Remedy, c.Summary.Args["id"]})
	assert.True(t, w.connection("headless").OK, "it is not in this profile, and does not keep ours out")
	w.repair("web")
	assert.Equal(t, diagnose.Saved, w.connection("web").State)

	w.write(w.web, w.handWritten(w.project("another", "").Root)+"        env: {PORT: 80}\n")
	c = w.connection("web")
	assert.Equal(t, []any{diagnose.Invalid, diagnose.RemedyOpenFile, "env"}, []any{c.State, c.Remedy, c.Summary.Args["key"]})
}

func TestASlipInAnotherServersRowThatStopsDSHIsNamed(t *testing.T) {
	const row = "id: docs\n    name: '" + discover.MCPClient + "'\n    config: {serverName: docs, transport: stdio, command: docs}\n"
	const sound = "- insert:\n  - " + row
	w := newWorld(t)
	w.write(w.web, sound)
	w.attach(w.project("one", store.EntryShared))
	require.True(t, w.connection("web").OK)
	for text, code := range map[string]string{
		"- insert:\n    " + row: "dsh_patch_invalid",
		sound + "  -\n":         "dsh_patch_invalid",
		sound + sound:           "dsh_row_twice",
		strings.Replace(sound, "client", "clinet", 1): "dsh_row_invalid",
	} {
		w.write(w.web, text)
		c := w.connection("web")
		require.False(t, c.OK, text)
		assert.Equal(t, []any{code, w.web}, []any{c.Problem.Code, c.File})
		assert.True(t, w.connection("headless").OK)
	}
}

func TestTheBridgeIsOnOnlyWhileItsRowLoadsIt(t *testing.T) {
	for name, harm := range map[string]func(w *world){
		"row deleted": func(w *world) {
			kept, _, _ := strings.Cut(w.read(w.home), "- insert:\n    - id: aoci-bridge")
			w.write(w.home, kept)
		},
		"file deleted": func(w *world) { require.NoError(t, os.Remove(w.store.Path("aoci-bridge.mjs"))) },
		"switched off": func(w *world) { w.write(w.home, w.read(w.home)+"- {id: aoci-bridge, disabled: true}\n") },
		"program lost": func(w *world) { w.edit(w.home, "program:", "programme:") },
		"guard spoilt": func(w *world) { w.edit(w.home, "existsSync", "existSync") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.attach(w.project("one", store.EntryShared))
			w.write(w.store.Path("bridge.json"), `{"parts": {"section": {"why": "available"}}}`)
			harm(w)
			assert.Equal(t, []bool{false, false}, []bool{w.connection("web").OK, w.Bridge().Parts[0].On})
			assert.True(t, i18n.Has(w.connection("web").Summary.Key))
			w.repair("web")
			assert.Equal(t, []bool{true, true}, []bool{w.connection("web").OK, w.Bridge().Parts[0].On})
		})
	}
}

func TestAnEditedRowIsStartedAsWritten(t *testing.T) {
	w := newWorld(t)
	program := aocitest.Program(t)
	w.aoci = program.Path
	p := store.Project{Slug: "one", Root: aocitest.Indexed(t, program, "one"), Entry: store.EntryDirect}
	w.attach(p)
	tried := func() diagnose.Connection { return w.Try(t.Context(), []store.Project{p}, false)["one"][0] }

	w.edit(w.home, "120000", "300000")
	assert.Equal(t, []any{diagnose.Edited, true}, []any{tried().State, tried().OK})
	w.edit(w.home, ", mcp]", ", mpc]")
	assert.Equal(t, []any{diagnose.Failing, "mcp-aoci-one"}, []any{tried().State, tried().Summary.Args["id"]})
	assert.False(t, w.connection("web").OK, "a mere look remembers it")
	w.repair("web")
	assert.Equal(t, diagnose.Direct, w.Try(t.Context(), []store.Project{p}, true)["one"][0].State)

	w.edit(w.home, p.Root+"', mcp", w.Home+"', mcp")
	assert.Equal(t, "dsh.state.failing.elsewhere", w.connection("web").Summary.Key)
}

func TestNoProjectIsConnectedWithoutAociOrWithoutItsProfiles(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryShared))
	require.NoError(t, os.Remove(w.aoci))
	for _, recorded := range []string{w.aoci, ""} {
		w.aoci = recorded
		assert.Equal(t, []any{false, diagnose.RemedyInstallAoci}, []any{w.connection("web").OK, w.connection("web").Remedy})
	}
	w.try(w.project("one", store.EntryShared, "gone"))
	assert.Equal(t, "dsh_profile_unknown", w.connection("gone").Problem.Code)
}

func TestPausedIsSaidOnlyOnceTheRowHasGoneAndTheChangeIsTriedAgain(t *testing.T) {
	for _, entry := range []store.EntryMode{store.EntryShared, store.EntryDirect} {
		w := newWorld(t)
		p := w.project("one", entry)
		w.attach(p)
		sound := w.read(w.home)
		w.write(w.home, sound+"@")
		assert.Equal(t, []string{"dsh_patch_invalid"}, w.try(paused(p)))
		assert.Equal(t, diagnose.Unreadable, w.connection("web").State)
		w.write(w.home, sound)
		assert.Equal(t, []any{diagnose.Pending, false}, []any{w.connection("web").State, w.connection("web").OK})

		ctx, stop := context.WithCancel(t.Context())
		var tending sync.WaitGroup
		tending.Go(func() { w.Tend(ctx, time.Millisecond) })
		assert.Eventually(t, func() bool { return !rows.Unfinished(w.store) }, time.Minute, 10*time.Millisecond)
		stop()
		tending.Wait()
		assert.Equal(t, diagnose.Paused, w.connection("web").State)
		assert.NoFileExists(t, w.home)
	}
}

func TestRowsThatAWithdrawalKeepsStayListedWhileTheyAreInTheFile(t *testing.T) {
	w := newWorld(t)
	one, two := w.project("one", store.EntryShared), w.project("two", store.EntryShared)
	w.attach(one, two)
	require.Empty(t, w.codes(w.Withdraw(t.Context(), true)))
	w.attach(paused(one), paused(two))
	assert.Equal(t, []string{"kept_row mcp-aoci-one", "kept_row mcp-aoci-two"}, w.listed())
	assert.Equal(t, "dsh.state.foreign.paused", w.connection("web").Summary.Key)

	w.edit(w.home, "120000", "7")
	assert.Equal(t, []string{"dsh_row_kept"}, w.codes(w.Withdraw(t.Context(), false)))
	assert.Equal(t, []string{"mcp-aoci-one"}, w.ids(w.home), "the one that was not edited goes")
	assert.Equal(t, []string{"kept_row mcp-aoci-one"}, w.listed())

	w.write(w.home, "[]")
	assert.Empty(t, w.listed())
	w.detachAll()
	assert.Empty(t, w.records())
}

func TestRowsOnAnUnpluggedDriveStayListedAndGoWhenItIsBack(t *testing.T) {
	w := newWorld(t)
	drive := filepath.Join(w.Home, "drive")
	home := filepath.Join(drive, "dsh")
	require.NoError(t, os.MkdirAll(home, 0o755))
	w.configure(func(s *store.DSHSettings) { s.Homes = []string{home} })
	p := w.project("one", store.EntryShared, "web")
	w.attach(p)
	before := w.listed()
	require.Len(t, before, 3)

	require.NoError(t, os.Rename(drive, drive+" away"))
	assert.Equal(t, "dsh_home_missing", w.connection("web").Problem.Code)
	assert.Equal(t, []string{"dsh_home_missing"}, w.codes(w.Withdraw(t.Context(), false)))
	w.attach(paused(p))
	assert.Equal(t, before, w.listed())
	assert.True(t, rows.Unfinished(w.store))

	require.NoError(t, os.Rename(drive+" away", drive))
	w.attach(paused(p))
	assert.Equal(t, map[string]string{home: "folder"}, w.tree(home))
	assert.Empty(t, w.records())
}

func TestABrokenFileCanGoBackToItsLastGoodCopy(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	w.attach(p)
	w.write(w.web, "- id: model\n  config: {key: hunter2}\n")
	w.attach(p)
	for _, path := range []string{w.home, w.web} { // One that we write, and one that we never have.
		good := w.read(path)
		w.write(path, good+"- id: new\n  name: @x\n")
		w.try(p)
		c := w.connection("web")
		assert.Contains(t, i18n.English.Text(c.Summary), "DSH cannot start")
		found, err := w.LastGood(c)
		require.NoError(t, err)
		assert.Contains(t, found.Diff, "\n-- id: new\n-  name: @x\n")
		assert.NotContains(t, found.Diff, "hunter2")

		w.repair("web")
		assert.Equal(t, good, w.read(path))
		assert.Equal(t, diagnose.Saved, w.connection("web").State)
	}
	backups, _ := filepath.Glob(w.store.Path("backups", "dsh", "web-*", "2*.yml"))
	require.Len(t, backups, 1)
	assert.Contains(t, w.read(backups[0]), "name: @x", "the broken text is not lost")
}

func TestGoodFilesAreCopiedWhileAChangeWaits(t *testing.T) {
	w := newWorld(t)
	w.write(w.headless, "{")
	require.NotEmpty(t, w.try(w.project("one", store.EntryShared, "web", "headless")))
	unlock, err := filelock.Lock(t.Context(), w.store.LockPath(store.DSHLock))
	require.NoError(t, err)
	defer unlock()
	w.write(w.web, "- id: model\n")

	ctx, stop := context.WithCancel(t.Context())
	var tending sync.WaitGroup
	tending.Go(func() { w.Tend(ctx, time.Millisecond) })
	assert.Eventually(t, func() bool {
		pic := w.look()
		good, _ := pic.LastGood(pic.LayerAt(w.web))
		return string(good) == "- id: model\n"
	}, time.Minute, 10*time.Millisecond)
	stop()
	tending.Wait()
}

func TestTheGatewayKnowsItsProfileByNameOrByFolder(t *testing.T) {
	p := store.Project{Profiles: []string{"我的 web"}}
	assert.True(t, diagnose.OfferedHere(p), "not started by DSH")
	t.Setenv(rows.OriginVariable, discover.PatchPath("home", ""))
	for profile, want := range map[string]bool{
		"我的 web": true, "file:///C:/dsh/profiles/%E6%88%91%E7%9A%84%20web/": true, "headless": false, "": false,
	} {
		t.Setenv(rows.ProfileVariable, profile)
		assert.Equal(t, want, diagnose.OfferedHere(p), profile)
		assert.True(t, diagnose.OfferedHere(store.Project{}))
	}
}

func TestABundleMayListSeveralPatchFiles(t *testing.T) {
	w := newWorld(t)
	path := w.bundle("web", "- insert: [{id: mcp-aoci-one}]\n")
	w.write(filepath.Join(filepath.Dir(path), "package.json"), `{"dsh": {"bundle": {"patch": ["./other.yml", "./rows.yml"]}}}`)
	assert.Equal(t, "one-2", w.Slug("one", nil))
}
