package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

const (
	valueName = "AOCI Tray"
	runKey    = `Software\Microsoft\Windows\CurrentVersion\Run`
	// Task Manager and Settings keep their switch here: an odd first byte means disabled.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

func location() string { return `HKEY_CURRENT_USER\` + runKey + `\` + valueName }

// Enabled reports whether AOCI Tray will start at the next login.
func Enabled() bool {
	mark, _ := read(approvedKey)
	_, present := read(runKey)
	return present && (len(mark) == 0 || mark[0]&1 == 0)
}

func read(path string) (value []byte, present bool) {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return nil, false
	}
	defer key.Close()
	value, _, err = key.GetBinaryValue(valueName)
	return value, err == nil || errors.Is(err, registry.ErrUnexpectedType)
}

func write(program string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue(valueName, `"`+program+`"`), deleteValue(approvedKey))
}

func remove() error { return errors.Join(deleteValue(runKey), deleteValue(approvedKey)) }

func deleteValue(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(valueName)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}
