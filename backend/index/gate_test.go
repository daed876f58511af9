package index

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

// bench is a gate and an indexed repository in which one file has been edited.
type bench struct {
	*Gate
	t     *testing.T
	repo  aoci.Repo
	files Files
}

func newBench(t *testing.T, choose func(testing.TB) aoci.Program) bench {
	program := choose(t)
	data := store.Open(machinetest.Isolate(t).DataDir)
	root := aocitest.Indexed(t, program, "示例 app")
	gittest.Write(t, root, "src/a.go", "package edited\n")
	gate := NewGate(data, func(context.Context) (aoci.Program, error) { return program, nil })
	return bench{Gate: gate, t: t, repo: program.In(root), files: At(root)}
}

func (b bench) open() *Session {
	session, err := b.Open(b.t.Context(), b.repo.Root)
	require.NoError(b.t, err)
	b.t.Cleanup(session.Close)
	return session
}

// batch returns the arguments of the update that is due.
func (b bench) batch(session *Session) map[string]any {
	answer, err := session.Call(b.t.Context(), aoci.MaintainTool, nil)
	require.NoError(b.t, err)
	maintenance, err := aocitest.ParseMaintenance(answer.Text)
	require.NoError(b.t, err)
	return maintenance.Update(aocitest.Placeholder)
}

func (b bench) verdict() *aoci.Governance {
	report, err := b.repo.Check(b.t.Context())
	require.NoError(b.t, err)
	return report.Governance
}

func TestTheReaderAgreesWithAoci(t *testing.T) {
	b := newBench(t, aocitest.Program)
	require.NoError(t, os.Remove(b.files.Path("src/b.go")))
	entries, err := b.files.Entries()
	require.NoError(t, err)
	baseline, err := b.files.Baseline()
	require.NoError(t, err)
	assert.Len(t, entries, b.verdict().CodeEntryCount)
	for _, entry := range entries {
		assert.Len(t, baseline[entry.Path].SHA256, 64, entry.Path)
	}
}

func TestARestoreWaitsForAWriteThatIsNeverCutShort(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	log := aocitest.LogCalls(t)
	session := b.open()
	saved, err := b.files.Version()
	require.NoError(t, err)
	batch := b.batch(session)

	aocitest.SetFaults(t, b.repo.Root, aocitest.Faults{Hold: []string{aoci.UpdateTool}})
	ctx, giveUp := context.WithCancel(t.Context())
	written := make(chan error, 1)
	go func() {
		_, err := session.Call(ctx, aoci.UpdateTool, batch)
		written <- err
	}()
	require.Eventually(t, func() bool { return len(log.Calls(aoci.UpdateTool)) == 1 }, time.Minute, 10*time.Millisecond)
	giveUp()
	assert.FileExists(t, b.notePath(b.repo.Root))
	assert.NoError(t, b.Recover(t.Context(), b.repo.Root), "a running write is not an interrupted one")
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, b.Restore(brief, b.repo.Root, saved), context.DeadlineExceeded)

	aocitest.SetFaults(t, b.repo.Root, aocitest.Faults{})
	require.NoError(t, <-written)
	assert.Equal(t, "aligned", b.verdict().Result)
	assert.NoFileExists(t, b.notePath(b.repo.Root))
}

func TestAociIsNeverRunWhereItsConfigurationIsLost(t *testing.T) {
	b := newBench(t, aocitest.Program)
	running := b.open()
	require.NoError(t, os.Remove(b.files.Path(aoci.ConfigFile)))

	_, read := running.Call(t.Context(), "aoci_rules", nil)
	_, write := running.Call(t.Context(), aoci.MaintainTool, nil)
	_, open := b.Open(t.Context(), b.repo.Root)
	_, command := b.Repo(t.Context(), b.repo.Root)
	change := b.Change(t.Context(), b.repo.Root, func(aoci.Repo) error { return nil })
	for _, err := range []error{read, write, open, command, change} {
		assert.Equal(t, "config_lost", fault.Code(err))
	}
	assert.False(t, b.files.Has(aoci.ConfigFile))

	b.verdict()
	assert.True(t, b.files.Has(aoci.ConfigFile), "without the gate, aoci makes one up")
}

func TestOneJobAtATimeReservesARepository(t *testing.T) {
	gate := NewGate(store.Open(t.TempDir()), nil)
	release, err := gate.Reserve(t.Context(), "/shop")
	require.NoError(t, err)
	assert.True(t, gate.Reserved("/shop"))
	assert.False(t, gate.Reserved("/other"))
	_, err = gate.Reserve(t.Context(), "/shop")
	assert.Equal(t, "project_busy", fault.Code(err))
	release()
	assert.False(t, gate.Reserved("/shop"))
}

// crashAt has the stand-in die at a step of an update.
func (b bench) crashAt(step string) {
	session := b.open()
	batch := b.batch(session)
	aocitest.SetFaults(b.t, b.repo.Root, aocitest.Faults{Crash: []string{step}})
	_, err := session.Call(b.t.Context(), aoci.UpdateTool, batch)
	require.Error(b.t, err)
	aocitest.SetFaults(b.t, b.repo.Root, aocitest.Faults{})
}

func TestAWriteThatNeverBeganIsNotSentAgain(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	b.crashAt(aoci.UpdateTool)
	gittest.Write(t, b.repo.Root, "aoci.code.txt.aoci-cas.intent", "{}")
	log := aocitest.LogCalls(t)
	require.NoError(t, b.Recover(t.Context(), b.repo.Root))
	assert.Empty(t, log.Calls(""))
	assert.NoFileExists(t, b.notePath(b.repo.Root))
	assert.Empty(t, b.files.scratchFiles())
}

func TestTheNextWriteFinishesAnInterruptedOne(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	b.crashAt(aocitest.MidWrite)
	require.True(t, b.verdict().RecoveryPending)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, b.Recover(brief, b.repo.Root), context.DeadlineExceeded, "aoci still respects the dead writer's lock")

	aocitest.AgeLock(t, b.repo.Root)
	assert.Nil(t, b.batch(b.open()))
	assert.Equal(t, "aligned", b.verdict().Result)
}

func TestAnAgentCanFinishAWriteThatWasBegunWithoutUs(t *testing.T) {
	b := newBench(t, aocitest.Program)
	session := b.open()
	batch := b.batch(session)
	aocitest.InterruptWrite(t, b.repo.Root, func() {
		aocitest.CallTool(t, aocitest.Connect(t, b.repo.Program, b.repo.Root), aoci.UpdateTool, batch)
	})
	b.batch(session)
	_, err := session.Call(t.Context(), aoci.UpdateTool, batch)
	require.NoError(t, err)
	assert.Equal(t, "aligned", b.verdict().Result)
}

func TestAWriteThatAociWillNotFinishEndsWithARestore(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	b.crashAt(aoci.UpdateTool)
	aocitest.BeginWrite(t, b.repo.Root)
	log := aocitest.LogCalls(t)
	assert.Equal(t, "write_interrupted", fault.Code(b.Recover(t.Context(), b.repo.Root)))
	assert.Len(t, log.Calls(aoci.UpdateTool), 1)
	_, err := b.open().Call(t.Context(), aoci.MaintainTool, nil)
	assert.Equal(t, "write_interrupted", fault.Code(err))
	assert.Empty(t, log.Calls(aoci.MaintainTool), "another write would make the first one impossible to finish")

	backups := b.Backups(b.repo.Root)
	saved, err := backups.Open(backups.List()[0].Name)
	require.NoError(t, err)
	require.NoError(t, b.Restore(t.Context(), b.repo.Root, saved))
	assert.False(t, b.verdict().RecoveryPending)
	assert.NoFileExists(t, b.notePath(b.repo.Root))
}
