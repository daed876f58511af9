package database

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func TestCredentialManagerKeepsAndForgets(t *testing.T) {
	s := New(store.Open(t.TempDir()), nil)
	require.NoError(t, KeyringProblem(t.Context()))
	c := connection{Description: Description{ID: "primary", Engine: MySQL, Database: "库", Host: "127.0.0.1"}, Password: "密码 <&>" + strings.Repeat(`"`, maxPassword-10)}
	require.NoError(t, s.keepConnection(t.Context(), "shop", c))
	kept, err := s.connectionOf(t.Context(), "shop", link{Description: c.Description})
	require.NoError(t, err)
	assert.Equal(t, c, kept)

	c.Password = strings.Repeat("\x01", maxPassword)
	assert.Equal(t, "db_password_invalid", fault.Code(s.keepConnection(t.Context(), "shop", c)))

	require.NoError(t, s.ForgetSecrets("shop"))
	_, err = s.connectionOf(t.Context(), "shop", link{Description: c.Description})
	assert.Equal(t, "db_secret_missing", fault.Code(err))
}
