package project_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func noConsole(string, string, ...string) error { return errors.New("no approval was needed") }

func TestAScopeEditIsAppliedOrTakenBack(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	editScope(t, b, p.Root)
	status, err := b.ApplyScope(t.Context(), p, false, noConsole)
	require.NoError(t, err)
	assert.Equal(t, state.Aligned, status.State)

	require.NoError(t, b.aoci.In(p.Root).Exclude(t.Context(), aoci.Rule{ID: "no-src", Pattern: "src", Kind: "directory"}, "test"))
	_, err = b.ApplyScope(t.Context(), p, false, noConsole)
	require.Error(t, err, "entries would be lost")
	assert.Equal(t, state.Aligned, b.restored(p, repair.FromBackup).State)
}

func TestAnApprovalOpensAConsoleAndWaitsForThePerson(t *testing.T) {
	b := newBench(t, aocitest.Program)
	p := b.indexed()
	require.NoError(t, b.aoci.In(p.Root).Do(t.Context(), "scope", "approval-mode", "review"))
	plan, err := b.ScopeEdit(t.Context(), p)
	require.NoError(t, err)
	assert.True(t, plan.NeedsApproval)

	ctx, giveUp := context.WithCancel(t.Context())
	_, err = b.ApplyScope(ctx, p, false, func(_, program string, args ...string) error {
		assert.Equal(t, b.aoci.Path, program)
		assert.Subset(t, args, []string{"scope", "approve", "--out-file"})
		assert.Contains(t, strings.Join(args, " "), b.store.Path(store.JobsFolder), "what a kill leaves there is pruned")
		giveUp()
		return nil
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, state.ActionReviewScope, b.checked(p).Next, "nothing is applied for the person")
}
