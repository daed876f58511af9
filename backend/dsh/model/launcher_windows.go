package model

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows/registry"

	"aocitray/backend/platform/proc"
)

const (
	desktopName  = "DeepSeek Harness"
	uninstallKey = `Software\Microsoft\Windows\CurrentVersion\Uninstall`
)

// desktopFolders lists where DSH Desktop may be. People often install it on another drive.
func desktopFolders() []string {
	folders := []string{filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", desktopName)}
	for _, hive := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		programs, err := registry.OpenKey(hive, uninstallKey, registry.ENUMERATE_SUB_KEYS)
		if err != nil {
			continue
		}
		names, _ := programs.ReadSubKeyNames(0)
		for _, name := range names {
			folders = append(folders, installedAt(programs, name)...)
		}
		programs.Close()
	}
	return folders
}

func installedAt(programs registry.Key, name string) []string {
	key, err := registry.OpenKey(programs, name, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	if title, _, _ := key.GetStringValue("DisplayName"); !strings.HasPrefix(title, desktopName) {
		return nil
	}
	location, _, _ := key.GetStringValue("InstallLocation")
	icon, _, _ := key.GetStringValue("DisplayIcon")
	return []string{strings.Trim(location, `"`), filepath.Dir(strings.Trim(icon, `"`))}
}

// command goes through cmd.exe, because dsh is a batch file. The paths travel in variables, which
// cmd expands once and inside quotes, so that a space, & or % in them stays text.
func command(launcher, overlay string) *exec.Cmd {
	cmd := proc.Command(filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe"))
	cmd.Env = append(os.Environ(), "DSH_AOCI_LAUNCHER="+launcher, "DSH_AOCI_OVERLAY="+overlay)
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c ""%DSH_AOCI_LAUNCHER%" --profile ` + Profile +
		` --patch "%DSH_AOCI_OVERLAY%""`
	return cmd
}
