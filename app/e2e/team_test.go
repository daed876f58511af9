package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
)

func TestTwoClonesCombineTheirIndexesWithNoModel(t *testing.T) {
	m := traytest.New(t, aocitest.Program(t)).WithAoci()
	model := dshtest.NewModel(t, dshtest.Writer)
	theirs := aocitest.IndexedWith(t, m.Aoci, "theirs", map[string]string{
		"README.md": "# Shop\n", "old.txt": "Soon gone.\n", "src/cart.go": "package src\n", "lib/tax.go": "package lib\n\n// Tax\n// is\n// due.\n",
	})
	ours := filepath.Join(filepath.Dir(theirs), "我们的")
	gittest.Git(t, theirs, "clone", "--quiet", "--config=user.name=Us", "--config=user.email=us@example.invalid", theirs, ours)
	updateIndex := func(root, deleted string) {
		session := aocitest.Connect(t, m.Aoci, root)
		aocitest.CallTool(t, session, aoci.RemoveTool, map[string]any{"path": "code:" + deleted})
		aocitest.Fill(t, m.Aoci, root)
	}

	// They edit, add and delete files. We edit one, and move the folder of one that they edit.
	gittest.Write(t, theirs, "src/cart.go", "package src // theirs\n")
	gittest.Write(t, theirs, "lib/tax.go", "package lib\n\n// Tax\n// is\n// due.\n// Now.\n")
	gittest.Write(t, theirs, "文档/说明.md", "新的说明\n")
	require.NoError(t, os.Remove(filepath.Join(theirs, "old.txt")))
	updateIndex(theirs, "old.txt")
	gittest.Commit(t, theirs, "Their work")

	p := m.Attach(ours)
	gittest.Write(t, ours, "README.md", "# Our shop\n")
	gittest.Git(t, ours, "mv", "lib", "money")
	gittest.Git(t, ours, "commit", "--quiet", "--all", "--message", "Our work")
	updateIndex(ours, "lib/tax.go")
	saved := traytest.JSON[repair.Saved](m, 0, "save", p.Slug, "--message", "Our index")
	assert.Equal(t, saved.Commit+" Our index", gittest.Git(t, ours, "log", "-1", "--format=%H %s"))
	paidFor := gittest.Read(t, ours, aoci.CodeFile) + gittest.Read(t, theirs, aoci.CodeFile)

	_, err := git.Repo{Root: ours}.Run(t.Context(), "pull", "--quiet", "--no-rebase")
	require.Error(t, err)
	assert.Equal(t, state.ActionCombine, traytest.JSON[engine.Overview](m, 1, "check").Projects[0].Next)
	assert.Equal(t, state.Aligned, traytest.JSON[engine.Overview](m, 0, "combine", p.Slug).Projects[0].State)
	gittest.Git(t, ours, "commit", "--quiet", "--no-edit")

	assert.Empty(t, gittest.Git(t, ours, "status", "--porcelain"))
	assert.Len(t, strings.Fields(gittest.Git(t, ours, "log", "-1", "--format=%P")), 2)
	assert.Equal(t, state.Aligned, traytest.JSON[engine.Overview](m, 0, "check").Projects[0].State)
	entries, err := index.At(ours).Entries()
	require.NoError(t, err)
	var described []string
	for _, entry := range entries {
		assert.Contains(t, paidFor, entry.Text)
		described = append(described, entry.Path)
	}
	assert.Subset(t, described, []string{"README.md", "money/tax.go", "src/cart.go", "文档/说明.md"})
	assert.Empty(t, model.Requests(dshtest.Packet))

	// What we push is up to date for them too.
	gittest.Git(t, theirs, "pull", "--quiet", "--ff-only", ours, "main")
	_, status := m.Project(m.Attach(theirs).Slug)
	assert.Equal(t, state.Aligned, status.State)
}
