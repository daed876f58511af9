package dsh

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/store"
)

func TestEachTroubleIsNamedAndRepairedInOneStep(t *testing.T) {
	const theirs = "- id: theme\n  disabled: true\n"
	for name, c := range map[string]struct {
		harm   func(w *world)
		state  diagnose.ConnectionState
		remedy diagnose.Remedy
		after  diagnose.ConnectionState
	}{
		"disabled by a later layer": {func(w *world) {
			w.write(w.home, theirs+"- {id: mcp-aoci-tray, disabled: true}\n")
		}, diagnose.Disabled, diagnose.RemedyReset, diagnose.Saved},
		"disabled in place": {func(w *world) {
			w.edit(w.web, "      config:", "      disabled: true\n      config:")
		}, diagnose.Disabled, diagnose.RemedyReset, diagnose.Saved},
		"overridden": {func(w *world) {
			w.write(w.home, "- id: mcp-aoci-tray\n  config: {serverName: x}\n"+theirs)
		}, diagnose.Overridden, diagnose.RemedyReset, diagnose.Saved},
		"renamed by crash recovery": {func(w *world) {
			require.NoError(t, os.Rename(w.web, w.web+".bak-1"))
		}, diagnose.Missing, diagnose.RemedyWrite, diagnose.Saved},
		"our folder moved": {func(w *world) {
			require.NoError(t, os.Remove(w.Self))
			w.Self = w.program("moved", "aoci-tray")
		}, diagnose.ProgramMissing, diagnose.RemedyWrite, diagnose.Saved},
		"pointed elsewhere by hand": {func(w *world) { w.edit(w.web, "tray app", "nowhere") }, diagnose.ProgramMissing, diagnose.RemedyReset, diagnose.Saved},
		"edited":                    {func(w *world) { w.edit(w.web, "120000", "5\n        extra: 1") }, diagnose.Edited, diagnose.RemedyReset, diagnose.Saved},
		"doubled":                   {func(w *world) { w.write(w.web, w.read(w.web)+w.read(w.web)) }, diagnose.Clashing, diagnose.RemedyReset, diagnose.Saved},
		"server renamed": {func(w *world) {
			w.edit(w.web, "serverName: aoci-tray", "serverName: mine")
		}, diagnose.Failing, diagnose.RemedyReset, diagnose.Saved},
		"name taken": {func(w *world) {
			w.write(w.home, theirs+"- insert: [{id: x, config: {serverName: aoci-tray}}]\n")
			w.codes(w.Sync(t.Context()))
		}, diagnose.Clashing, diagnose.RemedySwitch, diagnose.Direct},
		"emptied": {func(w *world) { w.write(w.home, "# nothing\n") }, diagnose.Unreadable, diagnose.RemedyMend, diagnose.Saved},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.home, theirs)
			w.attach(w.project("one", store.EntryShared, "web"))
			c.harm(w)
			found := w.connection("web")
			assert.Equal(t, []any{c.state, c.remedy, c.state == diagnose.Edited}, []any{found.State, found.Remedy, found.OK})
			assert.True(t, i18n.Has(found.Summary.Key) && i18n.Has(found.RemedyLabel.Key), found)

			require.Empty(t, w.codes(w.Repair(t.Context(), "one", w.DSHHome, "web")))
			found = w.connection("web")
			assert.Equal(t, []any{c.after, true}, []any{found.State, found.OK})
			assert.True(t, i18n.Has(found.Summary.Key), found)
			if c.state != diagnose.Unreadable {
				assert.Contains(t, w.read(w.home), theirs)
			}
		})
	}
}

func TestOverridesThatDSHSkipsAreNoTrouble(t *testing.T) {
	w := newWorld(t)
	w.write(w.web, "- {id: mcp-aoci-tray, disabled: true}\n") // An earlier layer than the row's.
	w.attach(w.project("one", store.EntryShared))
	w.write(w.home, w.read(w.home)+"- {id: mcp-aoci-tray, name: other, disabled: true}\n")
	assert.Equal(t, diagnose.Saved, w.connection("web").State)
}

func TestTroublesThatWeCannotRepairSayWhatCan(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryDirect))
	w.write(w.web, "[")
	require.NoError(t, os.RemoveAll(w.store.Path("backups", "dsh")))
	require.NoError(t, os.Remove(w.aoci))
	for profile, want := range map[string][]any{"web": {diagnose.RemedyOpenFile, "dsh_patch_invalid"}, "headless": {diagnose.RemedyInstallAoci, "dsh_needs_aoci"}} {
		_, err := w.Repair(t.Context(), "one", w.DSHHome, profile)
		assert.Equal(t, want, []any{w.connection(profile).Remedy, fault.Code(err)})
	}
	_, err := w.Repair(t.Context(), "one", w.Home, "web")
	assert.Equal(t, "dsh_profile_unknown", fault.Code(err))
}

func TestUseIsClaimedOnlyWhileDSHRunsTheGateway(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryShared, "web", "headless"))
	release := diagnose.MarkLoaded(w.store) // Started by something other than a row.
	diagnose.MarkCall(w.store, "one")
	assert.Equal(t, diagnose.Saved, w.connection("web").State)
	assert.Contains(t, i18n.English.Text(w.connection("web").Summary), "restart")
	release()

	t.Setenv(rows.OriginVariable, patch.Lookup[string](w.config(w.web), "env", rows.OriginVariable))
	release = diagnose.MarkLoaded(w.store)
	assert.Equal(t, []any{diagnose.InUse, diagnose.Saved}, []any{w.connection("web").State, w.connection("headless").State})
	assert.Zero(t, w.connection("web").LastCall)
	diagnose.MarkCall(w.store, "one")
	release()
	assert.Equal(t, diagnose.Saved, w.connection("web").State)
	assert.WithinDuration(t, time.Now(), w.connection("web").LastCall, time.Hour)
	assert.Zero(t, w.connection("headless").LastCall)

	require.NoError(t, os.RemoveAll(w.store.Path("dsh-use")))
	release = diagnose.MarkLoaded(w.store)
	diagnose.MarkCall(w.store, "one")
	release()
	assert.Zero(t, w.connection("web").LastCall, "a second call so soon writes nothing")
}

func TestAHandWrittenRowIsShownNotDuplicatedAndCanBeAdopted(t *testing.T) {
	for _, entry := range []store.EntryMode{store.EntryShared, store.EntryDirect} {
		for _, profile := range []string{"", "web"} {
			w := newWorld(t)
			p, path := w.project("one", entry), discover.PatchPath(w.DSHHome, profile)
			w.write(path, "# mine\n"+w.handWritten(p.Root))
			before := w.tree(w.DSHHome)
			w.attach(p)
			assert.Equal(t, before, w.tree(w.DSHHome))
			assert.Equal(t, []any{diagnose.Foreign, diagnose.RemedyAdopt, true}, []any{w.connection("web").State, w.connection("web").Remedy, w.connection("web").OK})
			assert.Equal(t, profile == "", w.connection("headless").OK)
			cmd, err := w.Server(p)
			require.NoError(t, err)
			assert.Equal(t, []string{"--repo", filepath.ToSlash(p.Root), "mcp"}, cmd.Args[1:])

			require.Empty(t, w.codes(w.Repair(t.Context(), "one", w.DSHHome, "headless")))
			assert.Equal(t, []string{rows.IDOf(p), rows.BridgeID}, w.ToolRowIDs(w.DSHHome, "web"))
			w.detachAll()
			assert.Equal(t, "# mine\n[]\n", w.read(path))
		}
	}
}

func TestAdoptionKeepsTheRowsVariablesOrTheRow(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	text := w.handWritten(p.Root) + "        env: {AOCI_DB_MAIN_DSN: !!js process.env.X ?? ''}\n"
	w.write(w.web, text)
	w.write(w.home, "[")
	w.setProjects(p)
	_, err := w.Adopt(t.Context(), p)
	assert.Equal(t, "dsh_patch_invalid", fault.Code(err))
	assert.Equal(t, text, w.read(w.web))

	require.NoError(t, os.Remove(w.home))
	env := w.config(w.web)["env"]
	require.Empty(t, w.codes(w.Adopt(t.Context(), p)))
	require.Empty(t, w.codes(w.Sync(t.Context())))
	assert.Equal(t, []any{"aoci-one", env}, []any{w.config(w.home)["serverName"], w.config(w.home)["env"]})
	assert.Empty(t, w.ids(w.web))
}

func TestAHandWrittenRowThatServesNothingDoesNotStandInTheWay(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	w.write(w.web, w.handWritten(p.Root))
	require.NoError(t, os.Remove(w.aoci))
	w.aoci = w.program("new bin", "aoci")
	w.attach(p)
	assert.Equal(t, diagnose.Saved, w.connection("web").State)
	assert.Equal(t, []string{"mcp-aoci"}, w.ids(w.web))
}

func TestServerIsTheRowAsItStands(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	_, err := w.Server(p)
	assert.Equal(t, "dsh_row_missing", fault.Code(err))

	t.Setenv("MY_Token", "x")
	w.attach(p)
	w.edit(w.home, "[mcp]", "[mcp, --mine]")
	cmd, err := w.Server(p)
	require.NoError(t, err)
	assert.Equal(t, []string{w.Self, "mcp", "--mine"}, cmd.Args)
	assert.Contains(t, cmd.Env, "AOCI_TRAY_HOME="+w.DataDir)
	assert.NotSubset(t, cmd.Env, []string{"MY_Token=x"})
	assert.NotContains(t, cmd.Env, rows.OriginVariable+"="+w.home)
}

// BenchmarkConnections compares the states of 200 projects with that of one of them, from the same files.
func BenchmarkConnections(b *testing.B) {
	for _, entry := range []store.EntryMode{store.EntryShared, store.EntryDirect} {
		b.Run(string(entry), func(b *testing.B) {
			w := newWorld(b)
			var projects []store.Project
			for i := range 200 {
				projects = append(projects, w.project(fmt.Sprint("p", i), entry))
			}
			w.attach(projects...)
			timed := func(run func()) float64 {
				start := time.Now()
				run()
				return time.Since(start).Seconds() * 1000
			}
			for b.Loop() {
				together := timed(func() { require.Len(b, w.Connections(projects), 200) })
				one := timed(func() { w.Connections(projects[:1]) })
				b.ReportMetric(together, "ms")
				b.ReportMetric(together/one, "x-one-project")
				b.ReportMetric(timed(func() { w.codes(w.Sync(b.Context())) }), "ms/idle-sync")
			}
		})
	}
}
