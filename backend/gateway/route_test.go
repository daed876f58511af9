package gateway

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

func TestANameReachesItsOwnProjectOrNone(t *testing.T) {
	r := newRig(t, nil)
	shop := r.attach(gittest.New(t, "shop", gittest.Sample()))
	gittest.Git(t, shop.Root, "init", "--quiet", "vendor/nested")
	gittest.Git(t, shop.Root, "init", "--quiet", "inner")
	inner := r.attach(filepath.Join(shop.Root, "inner"))
	gone := r.attach(filepath.Join(t.TempDir(), "gone"))
	paused := r.attach(gittest.New(t, "paused", nil))
	require.NoError(t, r.store.UpdateProject("paused", func(p *store.Project) { p.Paused = true }))
	t.Chdir(shop.Root)

	for name, want := range map[string]store.Project{
		"shop": shop, shop.Root: shop, shop.Root + "/": shop, shop.Root + "/src/a.go": shop,
		shop.Root + "/not/yet/made.go": shop, inner.Root + "/x": inner,
	} {
		got, err := r.Resolve(name)
		require.NoError(t, err, name)
		assert.Equal(t, want.Slug, got.Slug, name)
	}
	for name, code := range map[string]string{
		"": "gateway_project_needed", shop.Root + strings.Repeat("/a", 1e6): "gateway_project_needed",
		".": "gateway_project_relative", "src": "gateway_project_relative", "shpo": "gateway_project_relative",
		shop.Root + "-old": "gateway_not_attached", shop.Root + "/..": "gateway_not_attached",
		shop.Root + "/vendor/nested/x.go": "gateway_not_attached",
		"paused":                          "gateway_paused", paused.Root: "gateway_paused", gone.Slug: "folder_missing",
	} {
		_, err := r.Resolve(name)
		assert.Equal(t, code, fault.Code(err), "%.80s", name)
	}
}

func TestANewerDataFolderLeavesTheLastSnapshotInForce(t *testing.T) {
	r := newRig(t, nil)
	program := *r.program.Load()
	content, err := os.ReadFile(program.Path)
	require.NoError(t, err)
	program.Path = filepath.Join(t.TempDir(), filepath.Base(program.Path))
	require.NoError(t, os.WriteFile(program.Path, content, 0o755))
	r.program.Store(&program)
	a, b, c := r.indexed("a"), r.indexed("b"), r.indexed("c")
	_, err = r.Resolve("a")
	require.NoError(t, err)
	r.call(a, "aoci_rules", nil)

	const newer = `{"format": 99, "projects": {"in": "another shape"}}`
	for _, name := range []string{"projects.json", "settings.json"} {
		require.NoError(t, atomicfile.Write(r.store.Path(name), []byte(newer), 0o600))
	}
	found, err := r.Resolve(b.Root)
	require.NoError(t, err)
	assert.Contains(t, r.call(found, "aoci_header", nil), "AOCI")
	assert.Equal(t, newer, gittest.Read(t, r.store.Dir, "projects.json"))

	require.NoError(t, os.Rename(program.Path, program.Path+".old"))
	require.NoError(t, os.WriteFile(program.Path, append(content, 0), 0o755))
	_, err = r.try(t.Context(), c, "aoci_rules", nil)
	assert.Equal(t, "gateway_outdated", fault.Code(err), "a program that we cannot verify is not started")
	r.call(a, "aoci_rules", nil)
}

func TestToolsAreAskedForOnceAVersionAndLanguage(t *testing.T) {
	r := newRig(t, nil)
	listAfresh := func() {
		g := New(r.options)
		defer g.Close()
		tools, err := g.Tools(t.Context())
		require.NoError(t, err)
		require.Len(t, tools, len(aoci.ToolNames()))
	}
	starts := func() int { return len(r.log.Calls("mcp")) }
	listAfresh()
	listAfresh()
	assert.Equal(t, 1, starts(), "with no project attached")

	var oldest store.Project
	for _, name := range []string{"c", "b", "a"} {
		oldest = r.indexed(name)
	}
	listAfresh()
	listAfresh()
	assert.Equal(t, 1, starts(), "one for the language, none for a project")

	upgraded := *r.program.Load()
	upgraded.SHA256 = "another"
	r.program.Store(&upgraded)
	for _, name := range []string{"c", "b"} {
		require.NoError(t, r.store.UpdateProject(name, func(p *store.Project) { p.Paused = true }))
	}
	aocitest.SetFaults(t, oldest.Root, aocitest.Faults{Crash: []string{"mcp"}})
	listAfresh()
	assert.Equal(t, 3, starts(), "a project that aoci cannot serve does not cost the others their tools")
}
