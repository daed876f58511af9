package proc

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// StartInConsole runs a program in a visible console of its own, which stays open until a key
// is pressed. os/exec cannot: it would hand the child the null device in place of the console.
func StartInConsole(dir, program string, args ...string) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = windows.EscapeArg(arg)
	}
	// cmd expands !NAME! after it has parsed the line, so & | ^ and % in the values stay text.
	const line = `cmd.exe /d /v:on /s /c ""!AOCI_TRAY_PROGRAM!" !AOCI_TRAY_ARGUMENTS! & pause"`
	env := append(os.Environ(), "AOCI_TRAY_PROGRAM="+program, "AOCI_TRAY_ARGUMENTS= "+strings.Join(quoted, " "))
	block := utf16.Encode([]rune(strings.Join(env, "\x00") + "\x00\x00"))
	folder, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return err
	}
	startup := windows.StartupInfo{Cb: uint32(unsafe.Sizeof(windows.StartupInfo{}))}
	var child windows.ProcessInformation
	err = windows.CreateProcess(windows.StringToUTF16Ptr(filepath.Join(system, "cmd.exe")), windows.StringToUTF16Ptr(line),
		nil, nil, false, windows.CREATE_NEW_CONSOLE|windows.CREATE_UNICODE_ENVIRONMENT, &block[0], folder, &startup, &child)
	if err != nil {
		return err
	}
	_ = windows.CloseHandle(child.Thread)
	return windows.CloseHandle(child.Process)
}
