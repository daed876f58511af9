package window

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32            = windows.NewLazySystemDLL("user32.dll")
	findWindow        = user32.NewProc("FindWindowW")
	getWindowRect     = user32.NewProc("GetWindowRect")
	moveWindow        = user32.NewProc("MoveWindow")
	monitorFromWindow = user32.NewProc("MonitorFromWindow")
	getMonitorInfo    = user32.NewProc("GetMonitorInfoW")
)

// fitToScreen shrinks the window of a class to its screen's work area, and centres it there.
// Wails scales the size that we ask for, so at 150% the title bar would be above the screen's top.
func fitToScreen(class string) {
	window, _, _ := findWindow.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
	frame, found := frameOf(window)
	area, onScreen := workAreaOf(window)
	if !found || !onScreen {
		return
	}
	left, width := centreWithin(area.Left, area.Right, frame.Right-frame.Left)
	top, height := centreWithin(area.Top, area.Bottom, frame.Bottom-frame.Top)
	const repaint = 1
	_, _, _ = moveWindow.Call(window, uintptr(left), uintptr(top), uintptr(width), uintptr(height), repaint)
}

// centreWithin places a length between two edges, and shortens it if it does not fit.
func centreWithin(from, to, wanted int32) (start, length int32) {
	length = min(wanted, to-from)
	return from + (to-from-length)/2, length
}

func frameOf(window uintptr) (frame windows.Rect, found bool) {
	ok, _, _ := getWindowRect.Call(window, uintptr(unsafe.Pointer(&frame)))
	return frame, ok != 0
}

// workAreaOf gives the window's screen without the taskbar.
func workAreaOf(window uintptr) (area windows.Rect, found bool) {
	const nearest = 2 // MONITOR_DEFAULTTONEAREST
	monitor, _, _ := monitorFromWindow.Call(window, nearest)
	var info struct { // MONITORINFO
		size uint32
		_    windows.Rect
		work windows.Rect
		_    uint32
	}
	info.size = uint32(unsafe.Sizeof(info))
	ok, _, _ := getMonitorInfo.Call(monitor, uintptr(unsafe.Pointer(&info)))
	return info.work, ok != 0
}
