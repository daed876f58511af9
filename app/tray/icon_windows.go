package tray

import (
	"context"
	"encoding/binary"
	"log/slog"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/getlantern/systray"
	"golang.org/x/sys/windows"
)

const (
	taskbarPatience = 3 * time.Second
	wmClose         = 0x0010
)

var (
	user32            = windows.NewLazySystemDLL("user32.dll")
	postMessage       = user32.NewProc("PostMessageW")
	enumThreadWindows = user32.NewProc("EnumThreadWindows")

	closeIfSystray = windows.NewCallback(func(window windows.HWND, _ uintptr) uintptr {
		var class [32]uint16
		if _, err := windows.GetClassName(window, &class[0], int32(len(class))); err == nil && windows.UTF16ToString(class[:]) == "SystrayClass" {
			_, _, _ = postMessage.Call(uintptr(window), wmClose, 0, 0)
		}
		return 1
	})
)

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

// At login the taskbar may not be ready. systray then only logs and never calls back, so we close
// its window, which ends its loop, and start over.
func tryIcon(ctx context.Context, watch views) (taken bool) {
	thread := uintptr(windows.GetCurrentThreadId())
	closeWindow := func() { _, _, _ = enumThreadWindows.Call(thread, closeIfSystray, 0) }
	var decided, ready atomic.Bool
	watchdog := time.AfterFunc(taskbarPatience, func() {
		if decided.CompareAndSwap(false, true) {
			closeWindow()
		}
	})
	defer watchdog.Stop()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	systray.Run(func() {
		if decided.CompareAndSwap(false, true) {
			ready.Store(true)
			draw(ctx, watch)
		}
		closeWindow()
	}, nil)
	return ready.Load()
}

// iconFile wraps a square PNG as an ICO file with that one picture.
func iconFile(png []byte) []byte {
	const widthInPNG, headerSize = 19, 22
	size := png[widthInPNG]
	file := []byte{0, 0, 1, 0, 1, 0, size, size, 0, 0, 1, 0, 32, 0}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(png)))
	file = binary.LittleEndian.AppendUint32(file, headerSize)
	return append(file, png...)
}

// A single & would underline the next letter, and vanish.
func menuText(label string) string { return strings.ReplaceAll(label, "&", "&&") }
