package project_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
)

// withoutEntries is a project that also holds each kind of file that gets no entry.
func withoutEntries() map[string]string {
	files := gittest.Sample()
	files["src/empty.py"] = ""
	files["logo.dat"] = "\x89PNG\x00\x00"
	files["dump.txt"] = strings.Repeat("row\n", 300_000)
	return files
}

func TestFilesThatGetNoEntryAreNeitherWorkNorMissing(t *testing.T) {
	rc5 := func(t testing.TB) aoci.Program { return aocitest.As(t, aocitest.RC5) }
	t.Run("the installed aoci", func(t *testing.T) { filesWithoutEntries(t, newBench(t, aocitest.Program)) })
	t.Run("an aoci that asks for their entries", func(t *testing.T) { filesWithoutEntries(t, newBench(t, rc5)) })
}

func filesWithoutEntries(t *testing.T, b *bench) {
	attached := b.attach(gittest.New(t, "app", withoutEntries()))
	p := attached.Project
	assert.Equal(t, 5, attached.Status.Files)

	b.writeEntries(p.Root)
	gittest.Write(t, p.Root, "new.dat", "\x00")
	status := b.checked(p)
	assert.Equal(t, []int{5, 5}, []int{status.Entries, status.Files})
	assert.Zero(t, status.Drift.Total())
	if b.aoci.Version == aocitest.RC5 {
		assert.Equal(t, state.ActionRepairAoci, status.Next, "no job can align it")
	} else {
		assert.Equal(t, state.Aligned, status.State)
	}

	t.Log("an empty file that gains content is drift, and hides no other")
	gittest.Write(t, p.Root, "src/empty.py", "x = 1\n")
	appendTo(t, p.Root, "src/a.go", "// more\n")
	assert.Equal(t, "+src/empty.py ~src/a.go", driftLine(b.checked(p).Drift))

	t.Log("also for a machine that has never seen the index finished")
	b.useDataFolder(t.TempDir())
	status = b.checked(b.list(p.Root))
	assert.Equal(t, state.Drifted, status.State)
	assert.Equal(t, "+src/empty.py ~src/a.go", driftLine(status.Drift))
}

// writeEntries writes one batch. Unlike aocitest.Fill, it does not expect the index to end aligned.
func (b *bench) writeEntries(root string) {
	session := aocitest.Connect(b.t, b.aoci, root)
	batch, err := aocitest.ParseMaintenance(aocitest.CallTool(b.t, session, aoci.MaintainTool, nil))
	require.NoError(b.t, err)
	aocitest.CallTool(b.t, session, aoci.UpdateTool, batch.Update(aocitest.Placeholder))
}

func TestAFileThatComesBackAfterItsEntryWasRemovedIsDrift(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	gittest.Git(t, p.Root, "mv", "src/b.go", "src/c.go")
	aocitest.Fill(t, b.aoci, p.Root)
	gittest.Git(t, p.Root, "mv", "src/c.go", "src/b.go")
	assert.Equal(t, "+src/b.go -src/c.go", driftLine(b.checked(p).Drift))

	t.Log("and stays so through a state that says nothing about the build")
	end := aocitest.BeginWrite(t, p.Root)
	assert.Equal(t, state.Busy, b.checked(p).State)
	end()
	gittest.Write(t, p.Root, "src/d.go", "package src\n")
	assert.Equal(t, state.Drifted, b.checked(p).State)
}
