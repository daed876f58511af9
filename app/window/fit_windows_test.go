package window

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

func TestAWindowTallerThanTheWorkAreaIsFittedIntoIt(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const class, overlapped = "aoci-tray-fit-test", 0x00CF0000
	name := windows.StringToUTF16Ptr(class)
	// A WNDCLASSW that has only a procedure and a name.
	registration := struct {
		_         uintptr
		procedure uintptr
		_         [6]uintptr
		name      *uint16
	}{procedure: user32.NewProc("DefWindowProcW").Addr(), name: name}
	_, _, _ = user32.NewProc("RegisterClassW").Call(uintptr(unsafe.Pointer(&registration)))
	window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(name)), 0, overlapped, 0, 0, 500, 300, 0, 0, 0, 0)
	require.NotZero(t, window, "%v", err)
	area, found := workAreaOf(window)
	require.True(t, found)
	// Centred as Wails does it, with the title bar off the screen.
	_, _, _ = moveWindow.Call(window, 0, uintptr(area.Top-5), 500, uintptr(area.Bottom-area.Top+10), 0)
	frame, _ := frameOf(window)
	require.Less(t, frame.Top, area.Top)

	fitToScreen(class)
	frame, _ = frameOf(window)
	left := (area.Left + area.Right - 500) / 2
	assert.Equal(t, windows.Rect{Left: left, Top: area.Top, Right: left + 500, Bottom: area.Bottom}, frame)
}
