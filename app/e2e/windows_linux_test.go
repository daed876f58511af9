package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/state"
)

func TestAProjectsLifeInTheWindowsBuild(t *testing.T) {
	machinetest.Isolate(t)
	wine := desktoptest.StartWine(t)
	wine.LendGit()
	wine.Env = append(wine.Env, `AOCI_TRAY_HOME=C:\数据 data`, `DSH_HOME=C:\dsh`)
	releasetest.New(t, aocitest.Version, aocitest.Build(t, "windows", aocitest.Version))
	const exe, root = `C:\AOCI Tray\aoci-tray.exe`, `C:\我的 code\Shop`
	wine.Build("./app/aoci-tray", wine.Path(exe))
	folder, dsh := wine.Path(root), wine.Path(`C:\dsh`)
	require.NoError(t, os.MkdirAll(filepath.Dir(folder), 0o755))
	require.NoError(t, os.Rename(gittest.New(t, "Shop", gittest.Sample()), folder))
	gittest.Write(t, dsh, "cordis.patch.yml", ownPatch)
	says := func(exit int, args ...string) string {
		t.Helper()
		result := wine.Run(exe, args...)
		require.Equal(t, exit, result.Exit, "%s: %s%s", args, result.Stderr, result.Stdout)
		return string(result.Stdout)
	}
	checked := func(exit int) engine.ProjectStatus {
		t.Helper()
		var status engine.Overview
		require.NoError(t, json.Unmarshal([]byte(says(exit, "check", "--json")), &status))
		require.Len(t, status.Projects, 1)
		return status.Projects[0]
	}

	says(0, "install")
	says(0, "attach", root+`\src`)
	says(0, "attach", "c:/我的 CODE/shop/")
	assert.Equal(t, root, checked(0).Root, "every spelling is one project")

	for {
		work, err := aocitest.ParseMaintenance(says(0, "call", "aoci_maintain", "project="+root+`\src\a.go`))
		require.NoError(t, err)
		batch := work.Update(aocitest.Placeholder)
		if batch == nil {
			break
		}
		batch["project"] = "shop"
		text, _ := json.Marshal(batch)
		gittest.Write(t, wine.Path(`C:\`), "batch.json", string(text))
		says(0, "call", "aoci_update_entry", `@C:\batch.json`)
	}
	assert.Equal(t, state.Aligned, checked(0).State)

	gittest.Write(t, folder, "src/a.go", "package src\r\n\r\nfunc Zeppelin() {}\r\n")
	assert.Equal(t, []string{"src/a.go"}, checked(1).Drift.Changed)
	found := says(0, "search", "--repo", root, "--json", "--", "zeppelin")
	assert.Contains(t, found, `"path":"src/a.go"`)
	assert.Contains(t, found, `"entry":"a.go[`)

	says(0, "attach", root, "--entry", "direct")
	assert.Regexp(t, `PATH: .*Program Files\\+Git\\+cmd`, gittest.Read(t, dsh, "cordis.patch.yml"), "DSH starts aoci, which must find Git too")
	assert.Contains(t, says(0, "doctor", "--json"), `{"ok":true,`)
	says(0, "detach", "shop")
	assert.Equal(t, map[string]string{"cordis.patch.yml": ownPatch}, contents(t, dsh))
}
