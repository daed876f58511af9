package rows

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

// Most of this package is tested through package dsh.

func TestADirectRowCarriesGitsFolderOnlyWhileItIsOffPath(t *testing.T) {
	render := func(gitDir string) patch.Map {
		v := Picture{Programs: Programs{GitDir: gitDir}}
		return v.Render(DirectID("one"), store.Project{Slug: "one", Root: "/code"}, nil)
	}
	plain, offPath, edited := render(""), render(`C:\Git "x"`), render(`C:\Git "x"`)
	assert.Equal(t, patch.JS(`process.env.PATH + "`+string(os.PathListSeparator)+`C:\\Git \"x\""`), patch.Lookup[any](offPath, "config", "env", "PATH"))
	assert.Equal(t, plain, merge(offPath, offPath, plain))

	patch.Lookup[patch.Map](edited, "config", "env")["MINE"] = "1"
	assert.Equal(t, patch.Map{"MINE": "1"}, patch.Lookup[any](merge(offPath, edited, plain), "config", "env"))
}

func TestAWriterThatTakesNoLockMakesUsStartAgain(t *testing.T) {
	m := machinetest.Isolate(t)
	path := discover.PatchPath(m.DSHHome, "web")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	problems, err := Edit(t.Context(), Programs{Store: store.Open(m.DataDir), Self: "tray"}, func(p *Pass) error {
		p.Projects = []store.Project{{Slug: "one", Profiles: []string{"web"}}}
		p.assign()
		decisions := 0
		p.change(t.Context(), p.file(p.LayerAt(path)), func(f *file) plan {
			decisions++
			if decisions == 2 { // After the file was read under the lock.
				require.NoError(t, os.WriteFile(path, []byte("- insert: [{id: theirs}]\n"), 0o644))
			}
			return p.place(f)
		})
		return nil
	})
	require.NoError(t, err)
	assert.Empty(t, problems)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)theirs.*mcp-aoci-tray.*aoci-bridge`, string(text))
}
