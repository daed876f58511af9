// Package self names our own programs, which lie side by side.
package self

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

// Dir is the folder we run from. It is read once, because an update moves the running file aside.
var Dir = sync.OnceValue(func() string {
	path, _ := os.Executable()
	return filepath.Dir(path)
})

// Resident is aoci-tray: the tray, the gateway and the commands.
func Resident() string { return filepath.Join(Dir(), Exe("aoci-tray")) }

// Window is the Wails program.
func Window() string { return filepath.Join(Dir(), Exe("aoci-tray-window")) }

// Console is the program to name in a shell. cmd and PowerShell do not wait for a windowed one.
func Console() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(Dir(), "aoci-tray-cli.exe")
	}
	return Resident()
}

// Exe gives a program's name the ending that this system wants.
func Exe(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
