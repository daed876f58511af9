package autostart

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

func freshAccount(t *testing.T) (*store.Store, machinetest.Machine) {
	_, present := read(runKey)
	machinetest.Need(t, !present, "an account where AOCI Tray does not start at login")
	machine := machinetest.Isolate(t)
	t.Cleanup(func() { assert.NoError(t, remove()) })
	return store.Open(machine.DataDir), machine
}

func TestLoginCommandWithChineseAndSpacesReadsBackAndStarts(t *testing.T) {
	s, machine := freshAccount(t)
	self, err := os.Executable()
	require.NoError(t, err)
	content, err := os.ReadFile(self)
	require.NoError(t, err)
	program := filepath.Join(machine.Home, "托盘 R&D.exe")
	require.NoError(t, os.WriteFile(program, content, 0o755))
	require.NoError(t, Set(s, program, true))
	assert.True(t, Enabled())

	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	require.NoError(t, err)
	defer key.Close()
	command, _, err := key.GetStringValue(valueName)
	require.NoError(t, err)
	assert.Equal(t, `"`+program+`"`, command)
	// cmd.exe is not involved at login either: the value is a command line as it stands.
	started := proc.Command(program)
	started.SysProcAttr.CmdLine = command + " -test.list=LoginCommand"
	listed, err := started.Output()
	require.NoError(t, err)
	assert.Contains(t, string(listed), t.Name())

	require.NoError(t, Set(s, program, false))
	require.NoError(t, Mend(s, program))
	assert.False(t, Enabled())
	changes, _ := s.Changes.Read()
	assert.Empty(t, changes.Items)
}

func TestTaskManagersSwitchIsRespected(t *testing.T) {
	s, _ := freshAccount(t)
	require.NoError(t, Set(s, `C:\a\aoci-tray.exe`, true))
	key, _, err := registry.CreateKey(registry.CURRENT_USER, approvedKey, registry.SET_VALUE)
	require.NoError(t, err)
	defer key.Close()
	require.NoError(t, key.SetBinaryValue(valueName, []byte{3, 0, 0, 0}))

	require.NoError(t, Mend(s, `C:\b\aoci-tray.exe`))
	assert.False(t, Enabled())
	require.NoError(t, Set(s, `C:\b\aoci-tray.exe`, true))
	assert.True(t, Enabled())
}
