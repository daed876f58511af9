package update

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"
)

func openKey(t *testing.T, path string) registry.Key {
	if os.Getenv("WINEPREFIX") == "" && os.Getenv("CI") == "" {
		t.Skip("changes the account's registry, so it runs only under Wine and in CI")
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.ALL_ACCESS)
	require.NoError(t, err)
	t.Cleanup(func() { _ = key.Close() })
	return key
}

func TestTheLoginEntryLastsUntilTheUpdateIsSettled(t *testing.T) {
	key, f := openKey(t, runOnceKey), programFolder(t.TempDir())
	f.recoverAtLogin(true)
	command, _, _ := key.GetStringValue(runOnceValue)
	assert.Equal(t, `"`+f.path("aoci-tray-window.exe")+`"`, command)
	require.NoError(t, f.abandon())
	_, _, err := key.GetStringValue(runOnceValue)
	assert.ErrorIs(t, err, registry.ErrNotExist)
}

func TestOnlyTheInstalledCopyChangesTheListedVersion(t *testing.T) {
	key, installed := openKey(t, uninstallKey), programFolder(t.TempDir())
	defer func() { _ = registry.DeleteKey(registry.CURRENT_USER, uninstallKey) }()
	require.NoError(t, key.SetStringValue("InstallLocation", string(installed)))
	installed.listAs("1.1.0")
	programFolder(t.TempDir()).listAs("1.2.0")
	listed, _, _ := key.GetStringValue("DisplayVersion")
	assert.Equal(t, "1.1.0", listed)
}
