package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/desktop"
	"aocitray/backend/machinetest"
)

func TestConsoleArgumentsStayText(t *testing.T) {
	machine := machinetest.Isolate(t)
	require.NoError(t, os.WriteFile(filepath.Join(machine.Home, "x-terminal-emulator"), []byte("#!/bin/sh\nshift; exec \"$@\"\n"), 0o755))
	t.Setenv("PATH", machine.Home+":"+os.Getenv("PATH"))
	args := []string{"--repo", "项目 $(id) `id`; *", `"`, ""}
	assert.Equal(t, append([]string{filepath.Base(machine.Home)}, args...), consoleGets(t, machine.Home, args...))
}

func TestPresenceFollowsTheLockAndIdleTime(t *testing.T) {
	machinetest.Isolate(t)
	assert.True(t, desktop.Present(), "with no desktop it is unknown")
	bus := desktoptest.StartBus(t).Bus
	assert.True(t, desktop.Present(), "with nobody to ask it is unknown")

	for _, name := range []string{"org.gnome.ScreenSaver", "org.gnome.Mutter.IdleMonitor"} {
		_, err := bus.RequestName(name, 0)
		require.NoError(t, err)
	}
	for _, c := range []struct {
		screen  screen
		present bool
	}{{screen{false, 1000}, true}, {screen{true, 1000}, false}, {screen{false, 600_000}, false}} {
		require.NoError(t, bus.Export(c.screen, "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"))
		require.NoError(t, bus.Export(c.screen, "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor"))
		assert.Equal(t, c.present, desktop.Present(), "%+v", c.screen)
	}
}

type screen struct {
	locked bool
	idle   uint64
}

func (s screen) GetActive() (bool, *dbus.Error)     { return s.locked, nil }
func (s screen) GetIdletime() (uint64, *dbus.Error) { return s.idle, nil }
