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

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/dsh/patch/patchtest"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/store"
)

func TestAttachThenDetachGivesEveryFileItsBytesBack(t *testing.T) {
	for name, source := range map[string]func(testing.TB) map[string]string{
		"samples": func(testing.TB) map[string]string { return patchtest.Samples() }, "corpus": patchtest.Corpus,
	} {
		t.Run(name, func(t *testing.T) {
			files, w := source(t), newWorld(t)
			for name, text := range files {
				w.write(w.web, text)
				w.attach(w.project("one", store.EntryShared, "web"), w.project("two", store.EntryDirect, "web"))
				require.Subset(t, w.ids(w.web), []string{rows.SharedID, rows.BridgeID, "mcp-aoci-two"}, name)
				w.detachAll()
				if before, _ := patch.Parse([]byte(text)); before.NoList {
					require.Equal(t, "[]", strings.TrimSpace(strings.TrimPrefix(w.read(w.web), text)), name)
				} else {
					require.Equal(t, text, w.read(w.web), name)
				}
				require.Empty(t, w.records(), name)
			}
		})
	}
}

func TestOneSharedRowInTheHomeServesAllAndLeavesNothingBehind(t *testing.T) {
	w := newWorld(t)
	before := w.tree(w.DSHHome)
	w.attach(w.project("one", ""), w.project("two", store.EntryShared))
	assert.Equal(t, []string{rows.SharedID, rows.BridgeID}, w.ids(w.home))
	assert.Equal(t, patch.Map{
		"serverName": "aoci-tray", "transport": "stdio", "command": w.Self, "args": []any{"mcp"}, "toolCallTimeoutMs": 120000.0,
		"env": patch.Map{"AOCI_TRAY_HOME": w.DataDir, rows.OriginVariable: w.home},
	}, w.config(w.home))
	assert.Equal(t, template, w.read(w.web))
	assert.Equal(t, string(bridge.Source()), w.read(filepath.Join(w.DataDir, "aoci-bridge.mjs")))
	assert.Contains(t, w.read(rows.SkillPath(w.DSHHome)), filepath.Dir(w.Self))

	paused := w.project("one", store.EntryShared)
	paused.Paused = true
	w.attach(paused)
	assert.Equal(t, before, w.tree(w.DSHHome))
	assert.NoFileExists(t, filepath.Join(w.DataDir, "aoci-bridge.mjs"))
	assert.Empty(t, w.records())
}

func TestAHomeThatWeMadeGoesWithOurRows(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, os.RemoveAll(w.DSHHome))
	w.attach(w.project("one", store.EntryShared, "web"))
	assert.FileExists(t, w.web)
	w.detachAll()
	assert.NoDirExists(t, w.DSHHome)
	assert.Empty(t, w.records())
}

func TestAFileThatWeMadeStaysOnceSomebodyElseWritesInIt(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryShared))
	w.write(w.home, "# mine\n"+w.read(w.home))
	w.detachAll()
	assert.Equal(t, "# mine\n[]\n", w.read(w.home))
}

func TestASyncWithNothingToDoAndUnchosenProfilesAreNotWritten(t *testing.T) {
	w := newWorld(t)
	longAgo := time.Now().Add(-time.Hour).Truncate(time.Second)
	require.NoError(t, os.Chtimes(w.headless, longAgo, longAgo))
	w.attach(w.project("one", store.EntryDirect, "web"))
	files := []string{w.web, w.store.Changes.Path(), rows.SkillPath(w.DSHHome), filepath.Dir(w.web)}
	for _, path := range files {
		require.NoError(t, os.Chtimes(path, longAgo, longAgo))
	}
	w.attach(w.project("one", store.EntryDirect, "web"))
	for _, path := range append(files, w.headless) {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.True(t, info.ModTime().Equal(longAgo), path)
	}
	assert.NoFileExists(t, w.home)
}

func TestRowsFollowTheEntryTheProfilesAndTheSettings(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryDirect))
	assert.Equal(t, []string{"mcp-aoci-one", rows.BridgeID}, w.ids(w.home))
	w.attach(w.project("one", store.EntryShared, "web"))
	assert.Equal(t, []string{rows.SharedID, rows.BridgeID}, w.ids(w.web))
	assert.NoFileExists(t, w.home)

	w.configure(func(s *store.DSHSettings) { s.Bridge, s.ToolTimeoutSeconds = false, 300 })
	w.attach(w.project("one", store.EntryShared, "web"))
	assert.Equal(t, []string{rows.SharedID}, w.ids(w.web))
	assert.Equal(t, 300000.0, w.config(w.web)["toolCallTimeoutMs"])
	assert.Equal(t, []string{"dsh_profile_unknown"}, w.try(w.project("one", store.EntryShared, "../elsewhere")))
	assert.Equal(t, template, w.read(w.web))
}

func TestMovedProgramsAreMendedAndHandEditsKept(t *testing.T) {
	w := newWorld(t)
	projects := []store.Project{w.project("one", store.EntryDirect, "web"), w.project("two", store.EntryShared, "headless")}
	w.attach(projects...)
	w.edit(w.web, "toolCallTimeoutMs: 120000\n", "toolCallTimeoutMs: 5 # short\n        env: {AOCI_DB_DSN: hunter2}\n")
	want := w.read(w.web)
	w.attach(projects...)
	assert.Equal(t, want, w.read(w.web))
	assert.Equal(t, diagnose.Edited, w.connection("web").State)

	oldAoci, oldSelf := w.aoci, w.Self
	w.aoci, w.Self = w.program("new bin", "aoci"), w.program("moved", "aoci-tray")
	w.configure(func(s *store.DSHSettings) { s.ToolTimeoutSeconds = 60 })
	w.attach(projects...)
	assert.Equal(t, strings.NewReplacer(oldAoci, w.aoci, oldSelf, w.Self).Replace(want), w.read(w.web))
	assert.Equal(t, w.Self, w.config(w.headless)["command"])
	assert.Contains(t, w.read(rows.SkillPath(w.DSHHome)), filepath.Dir(w.Self))
	assert.NotContains(t, w.read(w.store.Changes.Path()), "hunter2")

	assert.Equal(t, []string{"dsh_row_kept"}, w.try())
	assert.Equal(t, []string{"mcp-aoci-one"}, w.ids(w.web))
	w.detachAll() // It is said once; the row is the person's now.
	assert.Len(t, w.Importable(), 1)
}

func TestOurRowsAreKnownWithoutTheirCommentsAndAmongOtherPeoples(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryDirect, "web"))
	w.edit(w.web, " # added by AOCI Tray", "")
	w.edit(w.web, "- insert:\n", "# BEGIN aoci\n- insert:\n    - id: theirs # added by AOCI Tray\n")
	w.edit(w.web, "- insert:\n    - id: aoci-bridge", "- id: setting\n- insert:\n    - id: aoci-bridge")
	w.detachAll()
	assert.Equal(t, "# Your settings.\n# BEGIN aoci\n- insert:\n    - id: theirs # added by AOCI Tray\n- id: setting\n", w.read(w.web))
}

func TestDoubledRowsBecomeOne(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	w.attach(p)
	once := w.read(w.home)
	w.write(w.home, once+once)
	w.write(w.web, once)
	w.attach(p)
	assert.Equal(t, once, w.read(w.home))
	assert.Equal(t, "[]\n", w.read(w.web))

	require.NoError(t, os.Remove(w.store.Changes.Path()))
	w.attach(p)
	assert.Equal(t, once, w.read(w.home), "rows that name our data folder outlive their records")
	w.detachAll()
	assert.Empty(t, w.ids(w.home))
}

func TestANameInUseInAnyLayerIsNeverDoubled(t *testing.T) {
	for _, planted := range []string{
		"- insert: [{id: mcp-aoci-one, name: other}]\n",
		"- insert: [{id: x, name: other, config: {serverName: aoci-one}}]\n",
		"- insert: [{id: x, name: other}]\n- {id: x, config: {serverName: aoci-one}}\n",
		"- insert: [{id: x, group: true, config: [{id: mcp-aoci-one}]}]\n",
	} {
		for _, where := range []string{"home", "profile", "bundle"} {
			w := newWorld(t)
			w.configure(func(s *store.DSHSettings) { s.Bridge = false })
			path := map[string]string{"home": w.home, "profile": w.web, "bundle": w.bundle("web", "[]")}[where]
			p := w.project("one", store.EntryDirect)
			if where != "home" {
				w.attach(p) // The other row comes later, and ours gives way.
			}
			w.write(path, planted)
			assert.Equal(t, "one-2", w.Slug("One", nil), planted)
			assert.Equal(t, []string{"dsh_row_clash"}, w.try(p), "%s in the %s", planted, where)
			assert.Equal(t, planted, w.read(path))
			assert.Empty(t, w.records())
			assert.True(t, where == "home" || len(w.ids(w.home)) == 0)
		}
	}
}

func TestOneBadProfileDoesNotStopTheOthers(t *testing.T) {
	w := newWorld(t)
	broken, text := discover.PatchPath(w.DSHHome, "tui"), "- id: a\n- id: b\n  name: @x\n"
	w.write(broken, text)
	w.setProjects(w.project("one", store.EntryShared, "web", "tui", "headless"))
	report, err := w.Sync(t.Context())
	require.Equal(t, []string{"dsh_patch_invalid"}, w.codes(report, err))
	assert.Contains(t, report.Problems[0].Error(), broken+" has a mistake at or near line 3")
	assert.Equal(t, text, w.read(broken))
	assert.Contains(t, w.ids(w.web), rows.SharedID)
	assert.Contains(t, w.ids(w.headless), rows.SharedID)
}

func TestARowInAnUnreadableFileIsNotAddedToAnotherLayer(t *testing.T) {
	w := newWorld(t)
	w.attach(w.project("one", store.EntryShared, "web"))
	w.edit(w.web, "# Your", "@ Your")
	assert.Equal(t, []string{"dsh_patch_invalid"}, w.try(w.project("one", store.EntryShared)))
	assert.NoFileExists(t, w.home)
	w.edit(w.web, "@ Your", "# Your")
	w.attach(w.project("one", store.EntryShared))
	assert.Equal(t, template, w.read(w.web))
}

func TestFilesThatCannotBeEditedAreLeftAsTheyAre(t *testing.T) {
	for code, text := range map[string]string{
		"dsh_patch_encoding": "\xff\xfe[\x00]\x00", "dsh_patch_too_large": strings.Repeat("#", 2<<20) + "\n[]", "file_read_only": template,
	} {
		w := newWorld(t)
		w.write(w.home, text)
		require.NoError(t, os.Chmod(w.home, 0o444))
		assert.Equal(t, []string{code}, w.try(w.project("one", store.EntryShared)))
		assert.Equal(t, text, w.read(w.home))
		assert.Empty(t, w.records(), code)
	}
}

func TestLinkedFilesStayLinksAndCountAsOne(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making links needs a privilege")
	}
	w := newWorld(t)
	target := filepath.Join(w.Home, "dotfiles", "dsh.yml")
	w.write(target, template)
	for _, link := range []string{w.web, w.headless} {
		require.NoError(t, os.Remove(link))
		require.NoError(t, os.Symlink(target, link))
	}
	w.attach(w.project("one", store.EntryShared, "web", "headless"))
	assert.Equal(t, []string{rows.SharedID, rows.BridgeID}, w.ids(target))
	assert.Equal(t, diagnose.Saved, w.connection("web").State)
	w.detachAll()
	assert.Equal(t, template, w.read(target))
	_, err := os.Readlink(w.web)
	require.NoError(t, err)

	require.NoError(t, os.Symlink(target, w.home))
	assert.Equal(t, []string{"dsh_patch_linked_twice"}, w.try(w.project("one", store.EntryShared)))
}

func TestBackupsKeepTheFirstAndTheLatestEvenIfTheClockWasAhead(t *testing.T) {
	w := newWorld(t)
	backups := func() []string {
		names, _ := filepath.Glob(w.store.Path("backups", "dsh", "web-*", "2*.yml"))
		return names
	}
	for seconds := range 14 {
		w.configure(func(s *store.DSHSettings) { s.ToolTimeoutSeconds = seconds + 1 })
		w.attach(w.project("one", store.EntryShared, "web"))
		if seconds == 0 {
			folder, name := filepath.Split(backups()[0])
			require.NoError(t, os.Rename(folder+name, folder+"29"+name[2:]))
		}
	}
	names := backups()
	require.Len(t, names, 1+10)
	assert.Equal(t, template, w.read(names[0]))
	assert.Contains(t, w.read(names[10]), "13000")
}

func TestPreviewShowsOurRowsAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.write(w.web, "- id: model\n  config: {key: hunter2}\n")
	w.write(w.headless, "{")
	projects := []store.Project{w.project("one", store.EntryDirect, "web", "headless")}
	before := w.tree(w.Home)
	diffs, _, err := w.Preview(projects)
	require.NoError(t, err)
	assert.Equal(t, before, w.tree(w.Home))
	require.Len(t, diffs, 2)
	assert.Equal(t, FileDiff{Path: w.headless, Problem: diffs[1].Problem}, diffs[1])
	assert.Equal(t, "dsh_patch_invalid", diffs[1].Problem.Code)
	assert.NotContains(t, diffs[0].Diff, "hunter2")

	w.try(projects...)
	_, added, _ := strings.Cut(diffs[0].Diff, "@@\n+")
	assert.Equal(t, before[w.web]+strings.ReplaceAll(added, "\n+", "\n"), w.read(w.web))
}

func TestPreviewNamesTheSkillOnlyIfItWouldBeWritten(t *testing.T) {
	w := newWorld(t)
	p := w.project("one", store.EntryShared)
	_, skills, err := w.Preview([]store.Project{p})
	require.NoError(t, err)
	assert.Equal(t, []string{rows.SkillPath(w.DSHHome)}, skills)

	w.write(w.home, w.handWritten(p.Root))
	_, skills, err = w.Preview([]store.Project{p})
	require.NoError(t, err)
	assert.Empty(t, skills)
	w.attach(p)
	assert.NoFileExists(t, rows.SkillPath(w.DSHHome))
}

func TestASkillThatIsNotOursOrWasEditedIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	path, p := rows.SkillPath(w.DSHHome), w.project("one", store.EntryShared)
	w.write(path, "theirs")
	w.attach(p)
	w.detachAll()
	assert.Equal(t, "theirs", w.read(path))

	require.NoError(t, os.Remove(path))
	w.attach(p)
	w.write(path, "edited")
	w.Self = w.program("moved", "aoci-tray")
	w.attach(p)
	assert.Equal(t, []string{"dsh_skill_kept"}, w.try())
	assert.Equal(t, "edited", w.read(path))
	assert.Empty(t, w.records())
}

func TestWithdrawLeavesDSHAsItWasOrWithDirectRows(t *testing.T) {
	w := newWorld(t)
	before, p := w.tree(w.DSHHome), w.project("one", store.EntryShared)
	w.attach(p, w.project("two", store.EntryDirect, "web"))
	w.edit(w.home, "120000", "7") // diagnose.Edited or not, it cannot work without us.
	assert.False(t, w.NamesProgram(w.aoci))
	require.Empty(t, w.codes(w.Withdraw(t.Context(), false)))
	assert.Equal(t, before, w.tree(w.DSHHome))
	assert.Empty(t, w.records())

	w.attach(p)
	require.Empty(t, w.codes(w.Withdraw(t.Context(), true)))
	assert.Equal(t, []string{"mcp-aoci-one"}, w.ids(w.home))
	assert.NoFileExists(t, rows.SkillPath(w.DSHHome))
	assert.True(t, w.NamesProgram(w.aoci))
	assert.False(t, w.NamesProgram(w.Self))
}
