package secrets

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func TestAProxysPasswordStaysInTheKeyringAndWithItsHost(t *testing.T) {
	keyring.MockInit()
	s := store.Open(t.TempDir())
	set := func(typed string) string {
		stored, err := KeepProxy(t.Context(), s, typed)
		require.NoError(t, err)
		require.NoError(t, s.Settings.Update(func(settings *store.Settings) error {
			settings.Network.Proxy = stored
			return nil
		}))
		return stored
	}
	stored := set("me:p#ss@127.0.0.1:7890")
	assert.Equal(t, "http://me@127.0.0.1:7890", stored)
	set(stored)
	assert.Equal(t, "http://me:p%23ss@127.0.0.1:7890", Proxy(s), "saving it as it is shown keeps the password")
	set("me@127.0.0.2:7890")
	assert.Equal(t, "me@127.0.0.2:7890", Proxy(s))

	set("")
	_, err := keyring.Get(service, proxyItem(s).Target)
	require.ErrorIs(t, err, keyring.ErrNotFound)

	keyring.MockInitWithError(errors.New("no service"))
	_, err = KeepProxy(t.Context(), s, "me:secret@127.0.0.1:7890")
	assert.Equal(t, "proxy_no_keyring", fault.Code(err))
	changes, _ := s.Changes.Read()
	assert.Empty(t, changes.Items)
}
