package browsertest

import (
	"cmp"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestAConflictShowsByItselfAndASaveShowsItsHooks(t *testing.T) {
	m := newMachine(t)
	language := cmp.Or(os.Getenv("AOCI_TRAY_TEST_LANGUAGE"), "en")
	put(t, m.Store.Settings, func(settings *store.Settings) {
		settings.Language, settings.Guide.Done = language, true
	})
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
