package watch

import (
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// The buses of disks that people unplug, from STORAGE_BUS_TYPE.
const (
	busFireWire = 4
	busUSB      = 7
	busSD       = 12
)

// topOf gives the top of the drive that a folder is on: `D:\`, or the folder where the drive is mounted.
func topOf(folder string) (string, error) {
	name, err := windows.UTF16FromString(folder)
	if err != nil {
		return "", err
	}
	top := make([]uint16, len(name)+1) // At most the folder itself, and a separator.
	err = windows.GetVolumePathName(&name[0], &top[0], uint32(len(top)))
	return windows.UTF16ToString(top), err
}

// staysAttached is false for a share, which loses events, and for a disk that the person may want
// to eject, which our handle would prevent. Windows calls a USB hard disk fixed, so we ask the disk too.
func staysAttached(top string) bool {
	if windows.GetDriveType(windows.StringToUTF16Ptr(top)) != windows.DRIVE_FIXED {
		return false
	}
	device, err := openDevice(top)
	if err != nil {
		return true
	}
	defer windows.CloseHandle(device) //nolint:errcheck // Nothing was written.
	return !canBeUnplugged(func(control uint32, question, answer []byte) error {
		var size uint32
		return windows.DeviceIoControl(device, control, &question[0], uint32(len(question)), &answer[0], uint32(len(answer)), &size, nil)
	})
}

// openDevice opens a drive for questions only, which needs no administrator.
func openDevice(top string) (windows.Handle, error) {
	var volume [windows.MAX_PATH]uint16
	if err := windows.GetVolumeNameForVolumeMountPoint(windows.StringToUTF16Ptr(top), &volume[0], windows.MAX_PATH); err != nil {
		return 0, err
	}
	// With the separator, the name would mean the drive's top folder.
	name := strings.TrimSuffix(windows.UTF16ToString(volume[:]), `\`)
	return windows.CreateFile(windows.StringToUTF16Ptr(name), 0, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil, windows.OPEN_EXISTING, 0, 0)
}

const (
	queryProperty  = 0x2D1400 // IOCTL_STORAGE_QUERY_PROPERTY
	getHotplugInfo = 0x2D0C14 // IOCTL_STORAGE_GET_HOTPLUG_INFO

	busTypeOffset       = 28 // in STORAGE_DEVICE_DESCRIPTOR
	deviceHotplugOffset = 6  // in STORAGE_HOTPLUG_INFO
)

// canBeUnplugged asks a disk for its bus, and for its removal policy. The policy finds eSATA and
// Thunderbolt disks, but it is off for any disk that is set to "Better performance".
func canBeUnplugged(ask func(control uint32, question, answer []byte) error) bool {
	// A STORAGE_PROPERTY_QUERY of zeros asks for the device's descriptor. The other call ignores it.
	question := make([]byte, 12)
	descriptor := make([]byte, 1024)
	if ask(queryProperty, question, descriptor) == nil {
		bus := binary.LittleEndian.Uint32(descriptor[busTypeOffset:])
		if slices.Contains([]uint32{busFireWire, busUSB, busSD}, bus) {
			return true
		}
	}
	hotplug := make([]byte, 8)
	return ask(getHotplugInfo, question, hotplug) == nil && hotplug[deviceHotplugOffset] != 0
}
