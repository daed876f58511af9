package project_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
)

func TestAFileAddedSinceTheScanIsLeftOutWithoutAConsole(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	gittest.Write(t, p.Root, "pages/[id] 页.tsx", "export default 1\n")
	for _, name := range []string{"pages/other.tsx", "../outside"} {
		_, err := b.LeaveOut(t.Context(), p, []string{name}, noConsole)
		assert.Contains(t, []string{"leave_out_unknown", "exclude_invalid"}, fault.Code(err))
	}

	for range 2 {
		status, err := b.LeaveOut(t.Context(), p, []string{"pages/[id] 页.tsx"}, noConsole)
		require.NoError(t, err)
		assert.Equal(t, state.Aligned, status.State)
	}

	editScope(t, b, p.Root)
	_, err := b.LeaveOut(t.Context(), p, []string{"pages"}, noConsole)
	assert.Equal(t, "leave_out_scope_pending", fault.Code(err))
}

func TestAFileThatAociWillNotLetGoLeavesTheIndexAsItWas(t *testing.T) {
	b := newBench(t, func(t testing.TB) aoci.Program {
		if aocitest.Real() {
			return aocitest.Program(t)
		}
		return aocitest.As(t, aocitest.RC5)
	})
	p := b.attach(gittest.New(t, "shop", gittest.Sample())).Project
	config := gittest.Read(t, p.Root, aoci.ConfigFile)

	_, err := b.LeaveOut(t.Context(), p, []string{"src/a.go"}, noConsole)

	require.Error(t, err)
	if b.aoci.Version == aocitest.RC5 {
		assert.Equal(t, "leave_out_refused", fault.Code(err))
	}
	assert.Equal(t, config, gittest.Read(t, p.Root, aoci.ConfigFile))
	assert.Equal(t, state.NeedsIndex, b.checked(p).State)
}

func TestAScannedFileIsLeftOutOnlyOnceThePersonApproves(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	attached := b.attach(gittest.New(t, "shop", gittest.Sample()))
	p := attached.Project

	ctx, giveUp := context.WithCancel(t.Context())
	_, err := b.LeaveOut(ctx, p, []string{"src/a.go"}, func(string, string, ...string) error {
		giveUp()
		return nil
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, state.NeedsIndex, b.checked(p).State, "a rule that was not approved is taken back")

	status, err := b.LeaveOut(t.Context(), p, []string{"src/a.go"}, func(_, _ string, args ...string) error {
		return os.WriteFile(args[len(args)-1], []byte("{}"), 0o600)
	})
	require.NoError(t, err)
	assert.Equal(t, attached.Status.Files-1, status.Files)
}
