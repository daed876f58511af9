//go:build !windows

package autostart

import (
	"os"
	"path/filepath"
	"regexp"

	"aocitray/backend/desktop"
	"aocitray/backend/platform/atomicfile"
)

// How desktops mark an entry that the person has switched off.
var switchedOff = regexp.MustCompile(`(?m)^\s*(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$`)

func location() string {
	config, _ := os.UserConfigDir()
	return filepath.Join(config, "autostart", desktop.EntryName)
}

// Enabled reports whether AOCI Tray will start at the next login.
func Enabled() bool {
	entry, err := os.ReadFile(location())
	return err == nil && !switchedOff.Match(entry)
}

func write(program string) error {
	return atomicfile.Write(location(), desktop.Entry(program, ""), 0o644)
}

func remove() error { return atomicfile.Remove(location()) }
