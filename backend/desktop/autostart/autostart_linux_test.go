package autostart

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

func TestTheDesktopStartsTheEntryWhateverThePathHolds(t *testing.T) {
	machinetest.NeedPrograms(t, "gio")
	machine := machinetest.Isolate(t)
	s := store.Open(machine.DataDir)
	program := filepath.Join(machine.Home, "托盘 $HOME `x` \"q\" \\ 'a'")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\n: > \"$0.ran\"\n"), 0o755))
	require.NoError(t, Set(s, "/moved/away", true))
	require.NoError(t, Mend(s, program))

	out, err := proc.Command("gio", "launch", location()).CombinedOutput()
	require.NoError(t, err, string(out))
	desktoptest.Wait(t, "the program to start", func() bool { return paths.Exists(program + ".ran") })
}

func TestOffStaysOff(t *testing.T) {
	s := store.Open(machinetest.Isolate(t).DataDir)
	require.NoError(t, Set(s, "/a", true))
	assert.True(t, Enabled())
	for _, mark := range []string{"Hidden=true\n", "X-GNOME-Autostart-enabled = false \r\n"} {
		require.NoError(t, os.WriteFile(location(), []byte("[Desktop Entry]\n"+mark), 0o644))
		require.NoError(t, Mend(s, "/b"))
		assert.False(t, Enabled(), mark)
	}

	require.NoError(t, Set(s, "/b", false))
	require.NoError(t, Mend(s, "/c"))
	assert.NoFileExists(t, location())
	changes, _ := s.Changes.Read()
	assert.Empty(t, changes.Items)
}
