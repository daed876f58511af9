package main

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"image/png"
	"os"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"aocitray/backend/platform/icon"
)

// Wails gives its window the icon that has this id.
const iconID = 3

func windowsIcon() (*winres.Icon, error) {
	picture, err := png.Decode(bytes.NewReader(icon.PNG))
	if err != nil {
		return nil, err
	}
	return winres.NewIconFromResizedImage(picture, []int{256, 64, 48, 32, 24, 16})
}

// addResources gives a program our icon, manifest and version. Adding them after linking leaves
// no .syso file about, which would break "wails build".
func addResources(path, number string) error {
	var resources winres.ResourceSet
	appIcon, err := windowsIcon()
	if err != nil {
		return err
	}
	var info version.Info
	info.SetFileVersion(number)
	info.SetProductVersion(number)
	err = errors.Join(
		resources.SetIcon(winres.ID(iconID), appIcon),
		info.Set(version.LangDefault, version.ProductName, "AOCI Tray"),
		info.Set(version.LangDefault, version.FileDescription, "AOCI Tray"),
		info.Set(version.LangDefault, version.LegalCopyright, "MIT License"),
	)
	if err != nil {
		return err
	}
	resources.SetVersionInfo(info)
	resources.SetManifest(winres.AppManifest{
		Compatibility: winres.Win10AndAbove, ExecutionLevel: winres.AsInvoker,
		DPIAwareness: winres.DPIPerMonitorV2, LongPathAware: true, UseCommonControlsV6: true,
	})
	linked, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var finished bytes.Buffer
	if err := resources.WriteToEXE(&finished, bytes.NewReader(linked)); err != nil {
		return err
	}
	return os.WriteFile(path, finished.Bytes(), 0o755)
}

// consoleCopy writes the same program marked as a console one, which cmd and PowerShell wait for.
// The two differ in one byte, so the installer holds the second for almost nothing.
func consoleCopy(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	const headerPointer, subsystemInHeader = 0x3c, 92
	header := binary.LittleEndian.Uint32(program[headerPointer:])
	binary.LittleEndian.PutUint16(program[header+subsystemInHeader:], pe.IMAGE_SUBSYSTEM_WINDOWS_CUI)
	return os.WriteFile(to, program, 0o755)
}
