package aocitest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest/knobs"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/atomicfile"
)

// Faults make the stand-in slow, hang, crash or babble at the steps they name.
type Faults = knobs.Faults

// SetFaults takes effect at once, in running stand-ins too. The zero value clears them.
func SetFaults(t testing.TB, root string, faults Faults) {
	t.Helper()
	text, err := json.Marshal(faults)
	require.NoError(t, err)
	require.NoError(t, atomicfile.Write(knobs.FaultsFile(root), text, 0o644))
}

// UseLaterShapes makes the stand-ins that the test starts answer as newer releases do.
func UseLaterShapes(t testing.TB) { t.Setenv(knobs.ShapesVariable, "later") }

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
