package project_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// checkOutWithCRLF does what Git for Windows does in a project that has its own .gitattributes.
func checkOutWithCRLF(t *testing.T, p store.Project) {
	gittest.Git(t, p.Root, "config", "core.autocrlf", "true")
	gittest.Write(t, p.Root, ".git/info/attributes", "* text=auto !eol\n")
	gittest.Git(t, p.Root, "rm", "-r", "--quiet", ".")
	gittest.Git(t, p.Root, "reset", "--hard", "--quiet")
	require.Contains(t, gittest.Read(t, p.Root, aoci.CodeFile), "\r\n")
	letGitNoteSizes(t, p)
}

// Git trusts the size that it has noted only for a file that is older than the note.
func letGitNoteSizes(t *testing.T, p store.Project) {
	yesterday := time.Now().AddDate(0, 0, -1)
	for _, name := range aoci.IndexFiles() {
		_ = os.Chtimes(filepath.Join(p.Root, name), yesterday, yesterday)
	}
	gittest.Git(t, p.Root, "update-index", "--refresh")
}

func TestARestoredIndexIsNoEditToAGitThatWritesCRLF(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	checkOutWithCRLF(t, p)
	gittest.Write(t, p.Root, aoci.CodeFile, "damaged\r\n")

	status, err := b.Restore(t.Context(), p, repair.FromGit, gittest.Git(t, p.Root, "rev-parse", "HEAD"))
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)
	assert.False(t, status.Uncommitted)
	assert.Empty(t, gittest.Git(t, p.Root, "status", "--porcelain"))
}

func TestSavingEndsAnEditOfLineEndsAlone(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	withLF := gittest.Read(t, p.Root, aoci.ConfigFile)
	checkOutWithCRLF(t, p)
	gittest.Write(t, p.Root, aoci.ConfigFile, withLF)

	saved, err := b.SaveToGit(t.Context(), p, "")
	require.NoError(t, err)
	assert.Empty(t, saved.Commit)
	assert.False(t, b.stored(p).Uncommitted)
}

func TestAMergeWithCRLFCanBeAbortedAfterCombiningWasUndone(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	b.diverge(p, b.editing(p, "README.md", "Theirs."), b.editing(p, "src/b.go", "// ours"))
	checkOutWithCRLF(t, p)
	clash(t, p.Root, "merge theirs")
	conflict := gittest.Git(t, p.Root, "status", "--porcelain")
	assert.Equal(t, state.Aligned, b.combined(p).State)
	letGitNoteSizes(t, p)

	_, err := b.UndoCombine(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, conflict, gittest.Git(t, p.Root, "status", "--porcelain"))
	gittest.Git(t, p.Root, "merge", "--abort")
}
