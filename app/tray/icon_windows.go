package tray

import (
	"context"
	"encoding/binary"
	"log/slog"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	// Not the fork that Linux uses: it reports only the first removal of the icon. See tryIcon.
	"github.com/getlantern/systray"
	"golang.org/x/sys/windows"
)

type nativeItem = systray.MenuItem

var (
	addItem      = systray.AddMenuItem
	addSeparator = systray.AddSeparator
	setTooltip   = systray.SetTooltip
)

func setPicture(png []byte) { systray.SetIcon(iconFile(png)) }

const (
	taskbarPatience = 3 * time.Second
	wmClose         = 0x0010
)

var (
	user32            = windows.NewLazySystemDLL("user32.dll")
	postMessage       = user32.NewProc("PostMessageW")
	enumThreadWindows = user32.NewProc("EnumThreadWindows")
	registerMessage   = user32.NewProc("RegisterWindowMessageW")

	postIfSystray = windows.NewCallback(func(window windows.HWND, message uintptr) uintptr {
		var class [32]uint16
		_, err := windows.GetClassName(window, &class[0], int32(len(class)))
		if err == nil && windows.UTF16ToString(class[:]) == "SystrayClass" {
			_, _, _ = postMessage.Call(uintptr(window), message, 0, 0)
		}
		return 1 // Go on to the next window.
	})
)

// postToSystray posts a message to the hidden window that systray has made on a thread.
func postToSystray(thread uint32, message uintptr) {
	_, _, _ = enumThreadWindows.Call(uintptr(thread), postIfSystray, message)
}

// taskbarCreated is the message of a new taskbar. systray answers it by adding the icon again.
func taskbarCreated() uintptr {
	message, _, _ := registerMessage.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("TaskbarCreated"))))
	return message
}

// Available returns nil: Windows always has a taskbar, sooner or later.
func Available() error { return nil }

// showIcon returns when ctx ends, or when Windows asks us to close.
func showIcon(ctx context.Context, watch views) {
	// A window's messages reach only the thread that made it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for !tryIcon(ctx, watch) && ctx.Err() == nil {
		slog.Info("the taskbar did not take the icon; trying again")
	}
}

// tryIcon runs systray's loop once, and reports whether the taskbar took the icon.
// At login the taskbar may not be ready. systray then only logs and never calls back, so we close
// its window, which ends its loop.
func tryIcon(ctx context.Context, watch views) (taken bool) {
	thread := windows.GetCurrentThreadId()
	// Whichever comes first decides: systray's call, or the end of our patience.
	var decided, ready atomic.Bool
	giveUp := time.AfterFunc(taskbarPatience, func() {
		if decided.CompareAndSwap(false, true) {
			postToSystray(thread, wmClose)
		}
	})
	defer giveUp.Stop()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	onReady := func() {
		if decided.CompareAndSwap(false, true) {
			ready.Store(true)
			draw(ctx, watch)
		}
		postToSystray(thread, wmClose)
	}
	// systray removes the icon at the end of every shutdown, also of one that was cancelled.
	// So we always ask for it back: a window that is really closing never reads the request.
	onIconRemoved := func() { postToSystray(thread, taskbarCreated()) }
	systray.Run(onReady, onIconRemoved)
	return ready.Load()
}

// iconFile wraps a square PNG as an ICO file with that one picture.
func iconFile(png []byte) []byte {
	const widthInPNG, headerSize = 19, 22
	size := png[widthInPNG]
	file := []byte{
		0, 0, 1, 0, 1, 0, // An icon, with one picture.
		size, size, 0, 0, // Width and height; no palette.
		1, 0, 32, 0, // One plane, of 32 bits a pixel.
	}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(png)))
	file = binary.LittleEndian.AppendUint32(file, headerSize)
	return append(file, png...)
}

// A single & would underline the next letter, and vanish.
func menuText(label string) string { return strings.ReplaceAll(label, "&", "&&") }
