package browsertest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
)

func TestAConflictShowsByItselfAndASaveShowsItsHooks(t *testing.T) {
	m := newMachine(t)
	language := m.chooseLanguage()
	m.skipFirstRun()
	m.command("install")
	root := m.attached("shop", gittest.Sample())
	gittest.Git(t, root, "switch", "--quiet", "--create", "theirs")
	for _, file := range []string{"src/a.go", "src/b.go"} {
		gittest.Write(t, root, file, "package src // changed\n")
		aocitest.Fill(t, m.Aoci, root)
		gittest.Commit(t, root, "Change "+file)
		gittest.Git(t, root, "switch", "--quiet", "main")
	}

	m.drive("team", map[string]any{"root": root, "language": language})

	project, status := m.Project(root)
	assert.Equal(t, state.Aligned, status.State)
	assert.Equal(t, "SHOP-1 Update the index", project.SaveMessage)
	assert.Equal(t, project.SaveMessage, gittest.Git(t, root, "log", "-1", "--format=%s"))
	assert.Empty(t, gittest.Git(t, root, "status", "--porcelain"))
}
