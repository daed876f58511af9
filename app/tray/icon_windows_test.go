package tray

import (
	"context"
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"aocitray/app/desktoptest"
)

func call(name string, args ...uintptr) uintptr {
	result, _, _ := user32.NewProc(name).Call(args...)
	return result
}

// Addresses handed to Windows as plain numbers must stay where they are.
var pinned runtime.Pinner

func address[T any](value *T) uintptr {
	pinned.Pin(value)
	return uintptr(unsafe.Pointer(value))
}

// taskbar stands in for Explorer, to which Wine's shell sends each request as WM_COPYDATA.
type taskbar struct {
	ready          atomic.Bool
	refused, added atomic.Int32
	owner          atomic.Uintptr
}

func startTaskbar(t *testing.T) *taskbar {
	if os.Getenv("WINEPREFIX") == "" {
		t.Skip("stands in for the taskbar, which is only safe under Wine")
	}
	const wmCopyData, nimAdd = 0x004a, 0
	bar := &taskbar{}
	procedure := windows.NewCallback(func(window, message, sender uintptr, request *uintptr) uintptr {
		switch {
		case message != wmCopyData:
			return call("DefWindowProcW", window, message, sender, uintptr(unsafe.Pointer(request)))
		case !bar.ready.Load():
			bar.refused.Add(1)
			return 0
		case *request == nimAdd:
			bar.owner.Store(sender)
			bar.added.Add(1)
		}
		return 1
	})
	created := make(chan uintptr)
	go func() {
		runtime.LockOSThread()
		name := address(windows.StringToUTF16Ptr("Shell_TrayWnd"))
		call("RegisterClassW", address(&[9]uintptr{1: procedure, 8: name}))
		const topmost, popup = 8, 0x80000000
		created <- call("CreateWindowExW", topmost, name, 0, popup, 0, 0, 1, 1, 0, 0, 0, 0)
		for message := address(new([8]uintptr)); call("GetMessageW", message, 0, 0, 0) != 0; {
			call("DispatchMessageW", message)
		}
	}()
	require.NotZero(t, <-created)
	return bar
}

func TestIconOutlastsALateTaskbarAnExplorerRestartACancelledShutdownAndLoad(t *testing.T) {
	bar := startTaskbar(t)
	ctx, quit := context.WithCancel(t.Context())
	var drawn, clicks atomic.Int32
	done := make(chan struct{})
	go func() {
		defer close(done)
		showIcon(ctx, func(ctx context.Context, show func(view)) {
			show(view{look: lookDrifted, tooltip: "提示", items: []item{{label: "R&D", click: func() { clicks.Add(1) }}}})
			drawn.Add(1)
			<-ctx.Done()
		})
	}()

	desktoptest.Wait(t, "a first try", func() bool { return bar.refused.Load() > 0 })
	bar.ready.Store(true)
	desktoptest.Wait(t, "the icon", func() bool { return drawn.Load() == 1 })

	before, window := bar.added.Load(), bar.owner.Load()
	call("PostMessageW", window, taskbarCreated(), 0, 0)
	desktoptest.Wait(t, "the icon to be added again", func() bool { return bar.added.Load() > before })

	const wmEndSession, cancelled = 0x0016, 0
	before = bar.added.Load()
	call("SendMessageW", window, wmEndSession, cancelled, 0)
	desktoptest.Wait(t, "the icon to come back after a cancelled shutdown", func() bool { return bar.added.Load() > before })

	// A loop that had moved to another thread would never see these clicks.
	for range 4 {
		go func() {
			for ctx.Err() == nil {
				runtime.GC()
			}
		}()
	}
	const wmCommand, firstItem = 0x0111, 1
	desktoptest.Wait(t, "clicks under load", func() bool {
		call("PostMessageW", window, wmCommand, firstItem, 0)
		return clicks.Load() >= 30
	})
	quit()
	<-done
	assert.Zero(t, call("IsWindow", window))
}

func TestWindowsReadsEveryIcon(t *testing.T) {
	for _, l := range []look{lookCalm, lookPaused, lookDrifted, lookReview, lookProblem} {
		path := t.TempDir() + `\icon`
		require.NoError(t, os.WriteFile(path, iconFile(l.png()), 0o644))
		const imageIcon, fromFileAtDefaultSize = 1, 0x50
		assert.NotZero(t, call("LoadImageW", 0, address(windows.StringToUTF16Ptr(path)), imageIcon, 0, 0, fromFileAtDefaultSize), l)
	}
}
