package engine

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"aocitray/backend/desktop/autostart"
	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/release"
	"aocitray/backend/secrets"
	"aocitray/backend/store"
)

// settingsScreen returns an engine, and a way to change its settings that gives the fault's code.
func settingsScreen(t *testing.T) (*Engine, func(patch string) string) {
	keyring.MockInit()
	e := New(store.Open(machinetest.Isolate(t).DataDir))
	return e, func(patch string) string {
		_, err := e.ChangeSettings(t.Context(), json.RawMessage(patch))
		return fault.Code(err)
	}
}

func assertStoredNowhere(t *testing.T, e *Engine, secret string) {
	for _, path := range []string{e.Store.Settings.Path(), e.Store.Path(store.BackupsFolder, filepath.Base(e.Store.Settings.Path()))} {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NotContains(t, string(text), secret)
	}
}

func TestARefusedSettingChangesNothingAnywhere(t *testing.T) {
	e, change := settingsScreen(t)
	missing, _ := json.Marshal(filepath.Join(t.TempDir(), "missing"))
	home := t.TempDir()
	gittest.Write(t, home, "profiles/web/package.json", "{}")
	profile, _ := json.Marshal(filepath.Join(home, "profiles", "web"))
	for bad, code := range map[string]string{
		`"theme": "purple"`:                           "value_invalid",
		`"them": "dark"`:                              "request_invalid",
		`"monitor": {"changed": 0}`:                   "number_out_of_range",
		`"dsh": {"homes": [` + string(missing) + `]}`: "folder_missing",
		`"dsh": {"homes": [` + string(profile) + `]}`: "dsh_home_is_profile",
		`"dsh": {"homes": ["dsh"]}`:                   "folder_not_absolute",
		`"network": {"proxy": "7890"}`:                "proxy_invalid",
		`"network": {"proxy": "127.0.0.1:99999"}`:     "proxy_invalid",
		`"network": {"proxy": "127.0.0.1.7890"}`:      "proxy_invalid",
		`"network": {"proxy": "127.0.0.1:"}`:          "proxy_invalid",
		`"network": {"mirror": "127.0.0.1:0/a"}`:      "mirror_invalid",
	} {
		assert.Equal(t, code, change(`{"start_at_login": true, "network": {"mirror": "me:pw@127.0.0.1"}, `+bad+`}`), bad)
	}
	assert.False(t, autostart.Enabled())
	assert.NoFileExists(t, e.Store.Changes.Path())
	assert.NoFileExists(t, e.Store.Settings.Path())
}

func TestSettingsThatCannotBeSavedAreTakenBack(t *testing.T) {
	e, change := settingsScreen(t)
	require.Empty(t, change(`{"network": {"proxy": "me:first@127.0.0.1:1"}}`))
	require.NoError(t, os.Chmod(e.Store.Settings.Path(), 0o400))
	assert.Equal(t, "file_read_only", change(`{"start_at_login": true, "network": {"proxy": "me:second@127.0.0.1:2"}}`))
	assert.False(t, autostart.Enabled())
	assert.Equal(t, "http://me:first@127.0.0.1:1", secrets.Proxy(e.Store))
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	e, change := settingsScreen(t)
	home, _ := os.UserHomeDir()
	require.NoError(t, os.MkdirAll(filepath.Join(home, "other"), 0o755))
	require.Empty(t, change(`{"dsh": {"homes": [" ~/other/ ", "~/other"]}}`))
	assert.Equal(t, []string{filepath.Join(home, "other")}, e.Snapshot().Settings.DSH.Homes)
}

func TestAPasswordStaysInTheKeyringAndWithItsAccount(t *testing.T) {
	e, change := settingsScreen(t)
	mirror := func() string {
		address, err := release.ParseMirror(e.Snapshot().Settings.Network.Mirror)
		require.NoError(t, err)
		return secrets.MirrorSetting.Complete(e.Store, address)
	}
	require.Empty(t, change(`{"network": {"proxy": "me:SECRET#1@127.0.0.1:7890", "mirror": "me:SECRET/2@127.0.0.1/aoci/"}}`))
	assertStoredNowhere(t, e, "SECRET")
	assert.Equal(t, "http://me:SECRET%231@127.0.0.1:7890", secrets.Proxy(e.Store))
	assert.Equal(t, "https://me:SECRET%2F2@127.0.0.1/aoci", mirror())

	require.Empty(t, change(`{"network": {"mirror": "me@127.0.0.1/other"}}`))
	assert.Equal(t, "https://me:SECRET%2F2@127.0.0.1/other", mirror())
	require.Empty(t, change(`{"network": {"mirror": "http://me@127.0.0.1/other"}}`))
	assert.Equal(t, "http://me@127.0.0.1/other", mirror(), "it was typed for HTTPS")
	assert.Equal(t, []secrets.AddressSetting{secrets.MirrorSetting}, e.Snapshot().LackPassword)

	require.Empty(t, change(`{"network": {"proxy": "", "mirror": "127.0.0.1:8080/gh/aoci@main"}}`))
	assert.Equal(t, "https://127.0.0.1:8080/gh/aoci@main", mirror())
	changes, _ := e.Changes()
	assert.Empty(t, changes)

	keyring.MockInitWithError(errors.New("no service"))
	assert.Equal(t, "proxy_no_keyring", change(`{"network": {"proxy": "me:SECRET@127.0.0.1:1"}}`))
	assert.Equal(t, "mirror_no_keyring", change(`{"network": {"mirror": "me:SECRET@127.0.0.1:1"}}`))
	assertStoredNowhere(t, e, "SECRET")
}

func TestAPasswordInTheFileIsNeverShownAndMovesToTheKeyring(t *testing.T) {
	e, _ := settingsScreen(t)
	require.NoError(t, e.Store.Settings.Update(func(settings *store.Settings) {
		settings.Network.Mirror = "https://me:SECRET@127.0.0.1"
	}))
	assert.Equal(t, "https://me@127.0.0.1", e.Snapshot().Settings.Network.Mirror)
	require.NoError(t, e.moveStoredPasswords(t.Context()))
	assertStoredNowhere(t, e, "SECRET")
	assert.True(t, secrets.MirrorSetting.Kept(e.Store))
}

func TestAWithdrawnPasswordIsNamedAndItsLossIsBlamedOnTheProxy(t *testing.T) {
	e, change := settingsScreen(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer proxy.Close()
	require.Empty(t, change(`{"network": {"proxy": "me:pw@`+strings.TrimPrefix(proxy.URL, "http://")+`"}}`))
	result, err := e.Withdraw(t.Context(), false)
	require.NoError(t, err)
	require.Len(t, result.Undone, 1)
	assert.Equal(t, "change.secret.proxy", result.Undone[0].Label())
	assert.Equal(t, []secrets.AddressSetting{secrets.ProxySetting}, e.Snapshot().LackPassword)
	_, err = download.Client{Proxy: secrets.Proxy(e.Store)}.Bytes(t.Context(), proxy.URL+"/SHA256SUMS", 100)
	assert.Equal(t, "proxy_sign_in", fault.Code(err))
}
