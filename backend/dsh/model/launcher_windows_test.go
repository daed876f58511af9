package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestWindowsFindsDesktopOnAnotherDriveAndPassesPathsAsText(t *testing.T) {
	m := machinetest.Isolate(t)
	t.Setenv("PATH", "")
	if _, err := findLauncher(); fault.Code(err) != "job_no_dsh" {
		t.Skip("DSH Desktop is installed here")
	}
	install := filepath.Join(m.Home, "My Apps (x64)", desktopName)
	gittest.Write(t, install, "resources/runtime/cli/bin/dsh.cmd", "@echo off\r\nif exist %4 echo %1 %2 %3 found\r\n")
	const name = uninstallKey + `\aoci-tray-test`
	key, _, err := registry.CreateKey(registry.CURRENT_USER, name, registry.SET_VALUE)
	require.NoError(t, err)
	defer func() { assert.NoError(t, registry.DeleteKey(registry.CURRENT_USER, name)) }()
	defer key.Close()
	require.NoError(t, key.SetStringValue("DisplayName", desktopName+" 0.2.0"))
	require.NoError(t, key.SetStringValue("DisplayIcon", filepath.Join(install, desktopName+".exe")+",0"))

	launcher, err := findLauncher()
	require.NoError(t, err)
	overlay := filepath.Join(m.Home, "R&D ^ 甲.yml")
	require.NoError(t, os.WriteFile(overlay, nil, 0o600))
	out, err := command(launcher, overlay).CombinedOutput()

	require.NoError(t, err, string(out))
	assert.Equal(t, "--profile headless --patch found", strings.TrimSpace(string(out)))
}
