package dsh

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/store"
)

func TestAllHomesAreListedAndOnlyTheChosenAreWritten(t *testing.T) {
	w := newWorld(t)
	appData, err := os.UserConfigDir()
	require.NoError(t, err)
	desktop, other := filepath.Join(appData, "dsh-desktop", "harness"), filepath.Join(w.Home, "other")
	w.write(discover.PatchPath(desktop, "web"), template)
	w.write(filepath.Join(desktop, "profiles", "node_modules", "package.json"), "{}")
	t.Setenv("DSH_HOME", "~/other")
	assert.Equal(t, []discover.Home{
		{Path: other, Default: true, Chosen: true, Profiles: []string{}},
		{Path: w.DSHHome, Exists: true, Profiles: []string{"headless", "web"}},
		{Path: desktop, Exists: true, Profiles: []string{"web"}},
	}, w.Homes())

	p, usual := w.project("one", store.EntryShared), w.tree(w.DSHHome)
	w.attach(p)
	assert.Contains(t, w.ids(discover.PatchPath(other, "")), rows.SharedID)
	assert.NoFileExists(t, discover.PatchPath(desktop, ""))

	w.configure(func(s *store.DSHSettings) { s.Homes = []string{desktop, filepath.Join(w.Home, "unplugged")} })
	assert.Equal(t, []string{"dsh_home_missing"}, w.try(p))
	assert.Contains(t, w.ids(discover.PatchPath(desktop, "")), rows.SharedID)
	assert.NoDirExists(t, other)
	assert.Equal(t, usual, w.tree(w.DSHHome))
}

func TestAProcessWithAnotherDSHHomeDoesNotClearTheFirst(t *testing.T) {
	w := newWorld(t)
	one := w.project("one", store.EntryDirect)
	w.attach(one)
	first := w.tree(w.DSHHome)
	t.Setenv("DSH_HOME", filepath.Join(w.Home, "other"))
	w.attach(one, w.project("two", store.EntryDirect))
	assert.Equal(t, first, w.tree(w.DSHHome))
	w.detachAll()
	assert.NoFileExists(t, w.home)
}

func TestSlugs(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("a", 24) + "-bcdef"
	for name, want := range map[string]string{
		"My Project.v2": "my-project-v2", "Café Ｘ": "cafe-x", "订单 api": "api", "订单系统": "project-3", "": "project-3",
		"Tray": "tray-2", "../-x-": "x", long: strings.Repeat("a", 24) + "-2",
	} {
		assert.Equal(t, want, w.Slug(name, []string{"project", "project-2", long[:27]}), name)
	}
}

func TestWorkspacesComeInDSHsOrder(t *testing.T) {
	w := newWorld(t)
	one, two := w.project("one", store.EntryShared), w.project("二", store.EntryShared)
	w.setProjects(one)
	w.write(filepath.Join(w.DSHHome, "storages", "workspace.json"), fmt.Sprintf("\ufeff"+`{"unit": {"version": 2},
		"global": {"workspaceIds": ["b", "gone", "a"]}, "tables": {"workspaces": {
		"a": {"path": %s}, "b": {"path": %s, "title": "Shop", "sessionIds": []}, "gone": {"path": %s}}}}`,
		toJSON(one.Root), toJSON(two.Root), toJSON(filepath.Join(w.Home, "gone"))))
	assert.Equal(t, []Workspace{{Path: two.Root, Title: "Shop"}, {Path: one.Root, Title: "one", Attached: true}}, w.Workspaces())
}

func TestProjectsConnectedByOtherMeansAreOffered(t *testing.T) {
	w := newWorld(t)
	root := func(name string) string { return w.project(name, "").Root }
	w.write(w.web, w.handWritten(root("by hand"))+fmt.Sprintf(`- insert:
    - {id: wrapped, config: {command: cmd, args: [/c, aoci.exe, mcp], cwd: %s}}
    - {id: unrelated, config: {command: notes, args: [mcp, --repo, %s]}}
`, toJSON(root("wrapped")), toJSON(root("aoci-code"))))
	list := filepath.Join(discover.ProfileDir(w.DSHHome, "web"), "state", "aoci", "projects.json")
	w.write(list, toJSON([]map[string]string{{"root": root("plugin")}, {"root": root("by hand")}, {"root": root("ours")}, {"root": "gone"}}))
	w.attach(w.project("ours", store.EntryShared))
	assert.Equal(t, []Candidate{
		{Root: root("by hand"), Name: "by hand", Source: "row", File: w.web},
		{Root: root("wrapped"), Name: "wrapped", Source: "row", File: w.web},
		{Root: root("plugin"), Name: "plugin", Source: "dsh-aoci", File: list},
	}, w.Importable())
	assert.Equal(t, []string{"mcp-aoci", "wrapped", rows.SharedID, rows.BridgeID}, w.ToolRowIDs(w.DSHHome, "web"))
	assert.Equal(t, []string{rows.SharedID, rows.BridgeID}, w.ToolRowIDs(w.DSHHome, "headless"))
	assert.True(t, w.NamesProgram(w.aoci))
}

func TestEveryRowThatOffersToolsIsListed(t *testing.T) {
	w := newWorld(t)
	client := func(id string) string {
		return fmt.Sprintf("- insert: [{id: %s, name: '%s'}]\n", id, discover.MCPClient)
	}
	w.bundle("web", client("bundled"))
	w.write(w.web, client("notes")+"- insert: [{id: theme, name: other}]\n")
	w.attach(w.project("one", store.EntryShared))
	assert.Equal(t, []string{w.DSHHome}, w.ChosenHomes())
	assert.Equal(t, []string{"bundled", "notes", rows.SharedID, rows.BridgeID}, w.ToolRowIDs(w.DSHHome, "web"))
}
