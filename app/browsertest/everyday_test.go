package browsertest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
)

func TestEverydayGitHasTrueStatesAndStepsThatWork(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	files := gittest.Sample()
	older, sparse, damaged := m.attached("older", files), m.attached("sparse", files), m.attached("damaged", files)
	gittest.Git(t, older, "switch", "-q", "-c", "old", "HEAD~")
	gittest.Git(t, sparse, "sparse-checkout", "set", "--cone", "docs")

	gittest.Git(t, damaged, "switch", "-q", "-c", "feature")
	gittest.Write(t, damaged, "src/feature.go", "package src\n")
	aocitest.Fill(t, m.Aoci, damaged)
	gittest.Commit(t, damaged, "Index the feature")
	gittest.Git(t, damaged, "switch", "-q", "main")
	require.NoError(t, os.Remove(filepath.Join(damaged, aoci.CodeFile)))
	gittest.Git(t, damaged, "-c", "protocol.file.allow=always", "submodule", "add", "-q", gittest.New(t, "library", files), "libs/cart")
	gittest.Write(t, damaged, ".git/info/exclude", ".gitmodules\n")
	gittest.Git(t, damaged, "rm", "-q", "--cached", ".gitmodules")

	bare := aocitest.IndexedWith(t, m.Aoci, "bare", files)
	gittest.Git(t, bare, "rm", "-q", "-r", aoci.StateDir)
	gittest.Git(t, bare, "commit", "-q", "--amend", "--no-edit")
	m.command("attach", bare)

	twin := older + "-twin"
	gittest.Git(t, older, "clone", "-q", older, twin)
	m.command("locate", "older", twin)
	m.command("check")

	language := m.chooseLanguage()
	m.drive("everyday", map[string]any{"language": language})
	p, _ := m.Project(older)
	require.Equal(t, older, p.Root, "the wrong folder was taken back")
}
