package window

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func TestTheSizeIsRememberedAlsoThroughAMaximisedClose(t *testing.T) {
	s := store.Open(t.TempDir())
	assert.Equal(t, size{Width: firstWidth, Height: firstHeight}, lastSize(s))
	rememberSize(s, size{Width: 900, Height: 600})
	rememberSize(s, size{Width: 2560, Height: 1400, Maximised: true})
	assert.Equal(t, size{Width: 900, Height: 600, Maximised: true}, lastSize(s))

	for _, odd := range []string{`{"version": 1, "explained_browser": true}`, `{"version": 1, "size": {"width": -5, "height": 99999999}}`} {
		require.NoError(t, os.WriteFile(memoryIn(s).Path(), []byte(odd), 0o600))
		assert.Equal(t, size{Width: firstWidth, Height: firstHeight}, lastSize(s), odd)
	}
}
