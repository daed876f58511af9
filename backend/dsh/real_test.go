package dsh

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/patch/patchtest"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

func TestTheRealDSHGetsNineToolsFromADirectRowAndNoneAfterwards(t *testing.T) {
	dshtest.Need(t)
	w := newWorld(t)
	program, name := aocitest.Program(t), `@订单 #1 it's`
	if runtime.GOOS != "windows" {
		name += ` "a"`
	}
	w.aoci = w.program("my tools", "aoci")
	w.write(w.aoci, w.read(program.Path))
	p := store.Project{Slug: w.Slug(name+" and a very long name after it", nil), Root: aocitest.Indexed(t, program, name), Entry: store.EntryDirect}
	require.Len(t, p.Slug, maxSlug)
	w.attach(p)
	cmd, err := w.Server(p)
	require.NoError(t, err)
	_, err = aoci.Handshake(t.Context(), cmd)
	require.NoError(t, err)

	// As if Git were off PATH, so that DSH has to evaluate that expression too.
	setup := w.programs()
	setup.GitDir = filepath.Join(w.Home, "Git's folder")
	problems, err := rows.Edit(t.Context(), setup, func(p *rows.Pass) error { return p.Sync(t.Context()) })
	require.Empty(t, w.codes(Report{problems}, err))
	require.Contains(t, w.read(w.home), "PATH: !!js")
	prefix := "mcp__aoci-" + p.Slug + "__"
	model := dshtest.NewModel(t, dshtest.Steps(dshtest.Call(prefix+"aoci_overview", nil), dshtest.Say("done")))
	result := dshtest.Headless(t, p.Root, "look")
	require.Zero(t, result.Exit, result.Stderr)
	assert.Len(t, model.Last().ToolsWith(prefix), 9)
	assert.Contains(t, model.Last().LastResult().Text, "@订单 #1 it")
	assert.Contains(t, model.Last().Body, "aoci-cognition")

	// Our data folder is deleted by hand, and then everything is withdrawn.
	require.NoError(t, os.Remove(filepath.Join(w.DataDir, "aoci-bridge.mjs")))
	dshtest.NewModel(t, dshtest.Steps(dshtest.Say("done")))
	result = dshtest.Headless(t, p.Root, "look")
	require.Zero(t, result.Exit, result.Stderr)

	require.Empty(t, w.codes(w.Withdraw(t.Context(), false)))
	model = dshtest.NewModel(t, dshtest.Steps(dshtest.Say("done")))
	result = dshtest.Headless(t, p.Root, "look")
	require.Zero(t, result.Exit, result.Stderr)
	assert.Empty(t, model.Last().ToolsWith("mcp__"))
}

func TestTheSharedRowIsInUseOnlyWhileTheRealDSHRuns(t *testing.T) {
	dshtest.Need(t)
	w := newWorld(t)
	program := aocitest.Program(t)
	w.Self = machinetest.Build(t, machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")})
	installed, err := proc.Run(t.Context(), proc.Spec{Path: w.Self, Args: []string{"install", "--use", program.Path}})
	require.NoError(t, err)
	require.Zero(t, installed.Exit, string(installed.Stderr))
	p := store.Project{Slug: "shop", Root: aocitest.Indexed(t, program, "shop")}
	w.attach(p)
	cmd, err := w.Server(p)
	require.NoError(t, err)
	_, err = aoci.Handshake(t.Context(), cmd)
	require.NoError(t, err)
	assert.Equal(t, diagnose.Saved, w.connection("headless").State)

	during := make(chan diagnose.ConnectionState, 1)
	dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		if request.Turn == 0 {
			return dshtest.Call("mcp__aoci-tray__aoci_rules", map[string]any{"project": p.Slug})
		}
		during <- w.Connections([]store.Project{p})[p.Slug][0].State
		return dshtest.Say("done")
	})
	result := dshtest.Headless(t, p.Root, "look")
	require.Zero(t, result.Exit, result.Stderr)
	require.Len(t, during, 1)
	assert.Equal(t, diagnose.InUse, <-during)
	assert.Eventually(t, func() bool { return w.connection("headless").State == diagnose.Saved }, time.Minute, 50*time.Millisecond)
	assert.NotZero(t, w.connection("headless").LastCall)
}

func TestTheRealDSHComposesOurRowsIntoPeoplesFiles(t *testing.T) {
	dshtest.Need(t)
	samples := patchtest.Samples()
	files := map[string]string{"template": samples["template, BOM and CRLF"], "json": samples["json"]}
	if machinetest.Real() {
		files = patchtest.Corpus(t)
	}
	w := newWorld(t)
	for name, text := range files {
		w.write(w.web, text)
		w.attach(w.project("one", store.EntryShared, "web"), w.project("two", store.EntryDirect, "web"))
		result := dshtest.DumpConfig(t, "web")
		require.Zero(t, result.Exit, "%s: %s", name, result.Stderr)
		for _, id := range []string{rows.SharedID, rows.BridgeID, "mcp-aoci-two"} {
			assert.Contains(t, result.Stdout, "\n- id: "+id+"\n", name)
		}
		w.detachAll()
		result = dshtest.DumpConfig(t, "web")
		require.Zero(t, result.Exit, "%s: %s", name, result.Stderr)
		assert.NotContains(t, result.Stdout, rows.SharedID, name)
	}
}

func TestTheRealDSHFailsOnEachSlipThatWeReport(t *testing.T) {
	tray := dshtest.NewTray(t)
	p := tray.Attach(aocitest.Indexed(t, tray.Aoci, "shop"))
	w := &world{t: t}
	home := discover.PatchPath(tray.DSHHome, "")
	works := func() bool {
		model := dshtest.NewModel(t, dshtest.Steps(dshtest.Say("done")))
		return dshtest.Headless(t, p.Root, "look").Exit == 0 && len(model.Last().ToolsWith("mcp__aoci-tray__")) > 0 &&
			strings.Contains(model.Last().Text("system"), "AOCI project")
	}
	require.True(t, works())
	require.Contains(t, tray.Run("doctor", "--json").Stdout, `{"ok":true`)
	sound := w.read(home)
	for name, slip := range slips {
		w.write(home, sound)
		w.edit(home, slip.old, slip.replacement)
		said := tray.Run("doctor").Stdout
		assert.Equal(t, 1, strings.Count(said, "DSH refuses the entry “"+slip.id+"”"), "%s: %s", name, said)
		if machinetest.Real() || slip.key == "transport" {
			assert.False(t, works(), name)
		}
	}
}

func TestInTheRealDSHAProjectIsOnlyInItsProfiles(t *testing.T) {
	tray := dshtest.NewTray(t)
	tray.Attach(aocitest.Indexed(t, tray.Aoci, "everywhere")) // So the shared row stands in the home patch.
	forWeb := tray.Attach(aocitest.Indexed(t, tray.Aoci, "for-web"), "--profile", "web")
	forHeadless := tray.Attach(aocitest.Indexed(t, tray.Aoci, "for-headless"), "--profile", "headless")
	search := func(p store.Project) dshtest.Step {
		return dshtest.Call("mcp__aoci-tray__aoci_search", map[string]any{"project": p.Slug, "keyword": "Sample"})
	}
	withoutBridge := filepath.Join(t.TempDir(), "overlay.yml")
	require.NoError(t, os.WriteFile(withoutBridge, []byte("- {id: aoci-bridge, disabled: true}\n"), 0o644))
	model := dshtest.NewModel(t, dshtest.Steps(search(forWeb), search(forHeadless)))
	result := dshtest.Headless(t, forWeb.Root, "look", "--patch", withoutBridge)
	require.Zero(t, result.Exit, result.Stderr)
	answers := model.Last().Of("tool")
	assert.Contains(t, answers[0].Text, "not offered in this DSH profile")
	assert.Contains(t, answers[1].Text, "Sample item")

	for p, offered := range map[string]bool{forWeb.Root: false, forHeadless.Root: true} {
		model = dshtest.NewModel(t, dshtest.Steps())
		require.Zero(t, dshtest.Headless(t, p, "look").Exit)
		assert.Equal(t, offered, len(model.Last().ToolsWith("mcp__")) > 0, p)
	}
}
