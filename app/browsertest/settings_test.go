package browsertest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSettingsShowWhatIsInForce(t *testing.T) {
	m := newMachine(t)
	other := filepath.Join(m.Home, "other dsh")
	require.NoError(t, os.Mkdir(other, 0o755))

	m.drive("settings", nil)

	saved, err := m.Store.Settings.Read()
	require.NoError(t, err)
	assert.Equal(t, 30, saved.Monitor.QuietMinutes)
	assert.Equal(t, 7, saved.Monitor.Changed)
	assert.Equal(t, "http://me@127.0.0.1:1", saved.Network.Proxy)
	assert.Equal(t, []string{m.DSHHome, other}, saved.DSH.Homes)
}
