package secrets

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func TestARefusedPasswordIsNotCalledSavedAndLeavesTheEarlierOne(t *testing.T) {
	s := store.Open(t.TempDir())
	item := ProxySetting.item(s)
	t.Cleanup(func() { assert.NoError(t, Forget(context.Background(), s, item.Is)) })
	tooLong := strings.Repeat("x", 3000)

	require.ErrorIs(t, Keep(t.Context(), s, item, tooLong), ErrTooLong)
	assert.False(t, ProxySetting.Kept(s))

	require.NoError(t, Keep(t.Context(), s, item, "earlier"))
	require.ErrorIs(t, Keep(t.Context(), s, item, tooLong), ErrTooLong)
	assert.True(t, ProxySetting.Kept(s))
}
