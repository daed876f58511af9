package update

import (
	"path/filepath"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/self"
)

const (
	runOnceKey   = `Software\Microsoft\Windows\CurrentVersion\RunOnce`
	runOnceValue = "AOCI Tray update"
	// As in build/installer.nsi.
	uninstallKey = `Software\Microsoft\Windows\CurrentVersion\Uninstall\AOCITray`
)

var regFlushKey = windows.NewLazySystemDLL("advapi32.dll").NewProc("RegFlushKey")

// recoverAtLogin has the next login open the window, which recovers and starts the resident: a crash
// between its two renames leaves the resident unable to do that itself. Windows removes the entry
// as it runs it. An update goes ahead without one.
func (f programFolder) recoverAtLogin(on bool) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runOnceKey, registry.SET_VALUE|registry.QUERY_VALUE)
	if err != nil {
		return
	}
	defer key.Close()
	if !on {
		_ = key.DeleteValue(runOnceValue)
	} else if key.SetStringValue(runOnceValue, `"`+f.path(filepath.Base(self.Window()))+`"`) == nil {
		_, _, _ = regFlushKey.Call(uintptr(key)) // Or a power cut could keep the rename and lose this.
	}
}

// listAs corrects the version under "Installed apps", if that entry is this folder's.
func (f programFolder) listAs(version string) {
	key, err := registry.OpenKey(registry.CURRENT_USER, uninstallKey, registry.SET_VALUE|registry.QUERY_VALUE)
	if err != nil {
		return
	}
	defer key.Close()
	folder, _, err := key.GetStringValue("InstallLocation")
	if err == nil && paths.Same(paths.Resolve(folder), paths.Resolve(string(f))) {
		_ = key.SetStringValue("DisplayVersion", version)
	}
}
