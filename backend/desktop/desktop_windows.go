package desktop

import (
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"aocitray/backend/platform/proc"
)

var (
	kernel32          = windows.NewLazySystemDLL("kernel32.dll")
	tickCount         = kernel32.NewProc("GetTickCount")
	powerStatus       = kernel32.NewProc("GetSystemPowerStatus")
	user32            = windows.NewLazySystemDLL("user32.dll")
	lastInput         = user32.NewProc("GetLastInputInfo")
	allowForeground   = user32.NewProc("AllowSetForegroundWindow")
	notificationState = windows.NewLazySystemDLL("shell32.dll").NewProc("SHQueryUserNotificationState")
)

func open(target string) error {
	name, err := windows.UTF16PtrFromString(target)
	if err != nil {
		return err
	}
	// Shell extensions expect COM on the calling thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) == nil {
		defer windows.CoUninitialize()
	}
	return windows.ShellExecute(0, nil, name, nil, nil, windows.SW_SHOWNORMAL)
}

func console(dir, program string, args []string) error {
	return proc.StartInConsole(dir, program, args...)
}

func yieldForeground() {
	const anyProcess = 0xFFFFFFFF // ASFW_ANY
	_, _, _ = allowForeground.Call(anyProcess)
}

func presence() (locked bool, idle time.Duration) {
	const notPresent = 1 // QUNS_NOT_PRESENT: locked, screen saver, or another user's session.
	var state int32
	_, _, _ = notificationState.Call(uintptr(unsafe.Pointer(&state)))

	input := struct{ size, tick uint32 }{size: 8}
	if ok, _, _ := lastInput.Call(uintptr(unsafe.Pointer(&input))); ok != 0 {
		now, _, _ := tickCount.Call()
		idle = time.Duration(uint32(now)-input.tick) * time.Millisecond
	}
	return state == notPresent, idle
}

// BatterySaver reports whether the person has asked the computer to save power.
func BatterySaver() bool {
	var status struct {
		_     [3]byte
		saver byte
		_     [2]uint32
	}
	_, _, _ = powerStatus.Call(uintptr(unsafe.Pointer(&status)))
	return status.saver == 1
}
