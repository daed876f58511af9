package aocitest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest/knobs"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/atomicfile"
)

// Faults make the stand-in slow, hang, crash or babble at the steps they name.
type Faults = knobs.Faults

// MidWrite is the step at which aoci_update_entry has written its entries, but not yet the baseline.
// A crash there leaves the repository blocked and locked, as a kill leaves it with the real aoci.
const MidWrite = knobs.MidWrite

// SetFaults takes effect at once, in running stand-ins too. The zero value clears them.
func SetFaults(t testing.TB, root string, faults Faults) {
	t.Helper()
	text, err := json.Marshal(faults)
	require.NoError(t, err)
	require.NoError(t, atomicfile.Write(knobs.FaultsFile(root), text, 0o644))
}

// Log is the file in which stand-ins record their steps.
type Log string

// LogCalls records the steps of every stand-in that the test starts from now on.
func LogCalls(t testing.TB) Log {
	path := filepath.Join(t.TempDir(), "calls.jsonl")
	t.Setenv(knobs.LogVariable, path)
	return Log(path)
}

// Calls returns the times that a step has begun, or all steps for "".
func (l Log) Calls(step string) (calls []knobs.Call) {
	text, _ := os.ReadFile(string(l))
	for line := range bytes.Lines(text) {
		var call knobs.Call
		if json.Unmarshal(line, &call) == nil && (step == "" || call.Step == step) {
			calls = append(calls, call)
		}
	}
	return calls
}

// BeginWrite makes the repository look as it does while an agent writes, to the real aoci too.
func BeginWrite(t testing.TB, root string) (end func()) {
	t.Helper()
	const receipt = ".aoci/transactions/entries-0000000000000000.json"
	gittest.Write(t, root, receipt, "{}\n")
	return func() { require.NoError(t, os.Remove(filepath.Join(root, receipt))) }
}

// AgeLock spares a test the minute for which aoci respects the lock of a writer that was killed.
func AgeLock(t testing.TB, root string) {
	t.Helper()
	long := time.Now().Add(-time.Hour)
	require.NoError(t, os.Chtimes(filepath.Join(root, knobs.LockFile), long, long))
}

// InterruptWrite runs write, which must send one update. It then takes back the last steps of
// that update, as if aoci had been killed over a minute ago. It works on the real aoci too.
func InterruptWrite(t testing.TB, root string, write func()) {
	t.Helper()
	pending := filepath.Join(root, aoci.StateDir, "transactions")
	history := filepath.Join(pending, "history")
	require.NoError(t, os.RemoveAll(history))
	baseline := gittest.Read(t, root, aoci.BaselineFile)

	write()

	receipts, err := os.ReadDir(history)
	require.NoError(t, err)
	require.Len(t, receipts, 1)
	name := receipts[0].Name()
	require.NoError(t, os.Rename(filepath.Join(history, name), filepath.Join(pending, name)))
	require.NoError(t, os.RemoveAll(filepath.Join(root, aoci.StateDir, "governance")))
	gittest.Write(t, root, aoci.BaselineFile, baseline)
}
