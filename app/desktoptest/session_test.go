package desktoptest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"aocitray/backend/machinetest"
)

func TestTheKeyringKeepsASecret(t *testing.T) {
	machinetest.Isolate(t)
	StartBus(t).StartKeyring()
	require.NoError(t, keyring.Set("desktoptest", "name", "密码"))
	secret, err := keyring.Get("desktoptest", "name")
	require.NoError(t, err)
	assert.Equal(t, "密码", secret)
}
