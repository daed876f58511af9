package notify

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"

	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

func value(path, name string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return "(no key)"
	}
	defer key.Close()
	text, _, _ := key.GetStringValue(name)
	return text
}

func TestIdentityAndSchemeFollowAMovedFolderAndAreUndone(t *testing.T) {
	machinetest.Need(t, value(schemeKey, "") == "(no key)", "an account where AOCI Tray is not installed")
	s := store.Open(machinetest.Isolate(t).DataDir)
	require.NoError(t, Register(s, `C:\old\aoci-tray.exe`))
	require.NoError(t, Register(s, `C:\用户 张三\aoci-tray.exe`))
	assert.Equal(t, `"C:\用户 张三\aoci-tray.exe" open -- "%1"`, value(schemeKey+`\shell\open\command`, ""))
	assert.Equal(t, "AOCI Tray", value(identityKey, "DisplayName"))
	assert.FileExists(t, value(identityKey, "IconUri"))
	changes, _ := s.Changes.Read()
	assert.Len(t, changes.OfKind(store.ChangeIdentity), 2)

	require.NoError(t, Unregister(s))
	require.NoError(t, Unregister(s))
	assert.Equal(t, "(no key)", value(schemeKey, ""))
	assert.Equal(t, "(no key)", value(identityKey, ""))
	changes, _ = s.Changes.Read()
	assert.Empty(t, changes.Items)
}
