package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/state"
)

func TestAProjectsLifeInTheWindowsBuild(t *testing.T) {
	wine := newWindowsMachine(t)
	releasetest.New(t, aocitest.Version, aocitest.Build(t, "windows", aocitest.Version))
	const root = `C:\我的 code\Shop`
	folder, dsh := wine.Path(root), wine.Path(`C:\dsh`)
	require.NoError(t, os.MkdirAll(filepath.Dir(folder), 0o755))
	require.NoError(t, os.Rename(gittest.New(t, "Shop", gittest.Sample()), folder))
	gittest.Write(t, dsh, "cordis.patch.yml", ownPatch)
	checked := func(exit int) engine.ProjectStatus {
		t.Helper()
		var status engine.Overview
		require.NoError(t, json.Unmarshal([]byte(wine.exits(exit, "check", "--json")), &status))
		require.Len(t, status.Projects, 1)
		return status.Projects[0]
	}

	wine.must("install")
	wine.must("attach", root+`\src`)
	wine.must("attach", "c:/我的 CODE/shop/")
	assert.Equal(t, root, checked(0).Root, "every spelling is one project")

	for {
		work, err := aocitest.ParseMaintenance(wine.must("call", "aoci_maintain", "project="+root+`\src\a.go`))
		require.NoError(t, err)
		batch := work.Update(aocitest.Placeholder)
		if batch == nil {
			break
		}
		batch["project"] = "shop"
		text, _ := json.Marshal(batch)
		gittest.Write(t, wine.Path(`C:\`), "batch.json", string(text))
		wine.must("call", "aoci_update_entry", `@C:\batch.json`)
	}
	assert.Equal(t, state.Aligned, checked(0).State)

	gittest.Write(t, folder, "src/a.go", "package src\r\n\r\nfunc Zeppelin() {}\r\n")
	assert.Equal(t, []string{"src/a.go"}, checked(1).Drift.Changed)
	found := wine.must("search", "--repo", root, "--json", "--", "zeppelin")
	assert.Contains(t, found, `"path":"src/a.go"`)
	assert.Contains(t, found, `"entry":"a.go[`)

	wine.must("attach", root, "--entry", "direct")
	assert.Regexp(t, `PATH: .*Program Files\\+Git\\+cmd`, gittest.Read(t, dsh, "cordis.patch.yml"), "DSH starts aoci, which must find Git too")
	assert.Contains(t, wine.must("doctor", "--json"), `{"ok":true,`)
	wine.must("detach", "shop")
	assert.Equal(t, map[string]string{"cordis.patch.yml": ownPatch}, contents(t, dsh))
}
