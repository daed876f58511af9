package api

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api/apiclient"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/release"
	"aocitray/backend/store"
)

var shop = ProjectRef{Project: "shop"}

// withShop lists one project, for which no row has been written yet.
func withShop(t *testing.T, p store.Project) (e *engine.Engine, address apiclient.Address, patchFile string) {
	e, address = listening(t)
	program := aocitest.Program(t)
	_, err := e.Install(t.Context(), release.Options{Use: program.Path})
	require.NoError(t, err)
	e.DSH.Self = program.Path // Any program will do, since the shared row is not started.
	p.Slug, p.Name, p.Root, p.Entry = "shop", "shop", aocitest.Indexed(t, program, "shop"), store.EntryShared
	require.NoError(t, e.Store.Projects.Update(func(all *store.Projects) { all.Items = []store.Project{p} }))
	return e, address, filepath.Join(discover.DefaultHome(), "cordis.patch.yml")
}

func theShop(t *testing.T, e *engine.Engine) store.Project {
	p, err := e.Store.Project(shop.Project)
	require.NoError(t, err)
	return p
}

func connection(t *testing.T, address apiclient.Address) diagnose.Connection {
	var all []diagnose.Connection
	require.NoError(t, address.Call(t.Context(), "dsh.connections", shop, &all))
	require.Len(t, all, 1)
	return all[0]
}

func writeRowByHand(t *testing.T, patchFile, root string) string {
	text := fmt.Sprintf("- insert:\n    - id: mine\n      name: '%s'\n"+
		"      config: {serverName: aoci, transport: stdio, command: %q, args: [--repo, %q, mcp]}\n", discover.MCPClient, aocitest.Program(t).Path, root)
	require.NoError(t, atomicfile.Write(patchFile, []byte(text), 0o600))
	return text
}

func textOf(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestAMissingRowIsRepairedOnlyWhereItBelongs(t *testing.T) {
	_, address, patchFile := withShop(t, store.Project{})
	c := connection(t, address)
	require.Equal(t, diagnose.Missing, c.State)

	elsewhere := ConnectionRef{ProjectRef: shop, Home: t.TempDir()}
	assert.Equal(t, "dsh_profile_unknown", fault.Code(address.Call(t.Context(), "dsh.repair", elsewhere, nil)))
	assert.Equal(t, "dsh_row_missing", fault.Code(address.Call(t.Context(), "dsh.show_file", elsewhere, nil)))
	assert.NoFileExists(t, patchFile)

	require.NoError(t, address.Call(t.Context(), "dsh.repair", ConnectionRef{shop, c.Home, c.Profile}, nil))
	assert.Equal(t, diagnose.Saved, connection(t, address).State)
}

func TestAHandWrittenRowIsAdopted(t *testing.T) {
	e, address, patchFile := withShop(t, store.Project{})
	writeRowByHand(t, patchFile, theShop(t, e).Root)
	c := connection(t, address)
	require.Equal(t, diagnose.Foreign, c.State)
	require.NoError(t, address.Call(t.Context(), "dsh.repair", ConnectionRef{shop, c.Home, c.Profile}, nil))
	assert.Equal(t, diagnose.Saved, connection(t, address).State)
	assert.NotContains(t, textOf(t, patchFile), "id: mine")
}

func TestAHandWrittenRowStaysWhenNoneWouldTakeItsPlace(t *testing.T) {
	for code, p := range map[string]store.Project{"dsh_row_missing": {Paused: true}, "dsh_profile_unknown": {Profiles: []string{"gone"}}} {
		t.Run(code, func(t *testing.T) {
			e, _, patchFile := withShop(t, p)
			written := writeRowByHand(t, patchFile, theShop(t, e).Root)
			_, err := e.DSH.Adopt(t.Context(), theShop(t, e))
			assert.Equal(t, code, fault.Code(err))
			assert.Equal(t, written, textOf(t, patchFile))
		})
	}
}
