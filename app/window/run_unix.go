//go:build !windows

package window

import (
	"context"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func (w *window) run() error { return wails.Run(w.options()) }

// fitToScreen has nothing to do: the window manager sees to it.
func fitToScreen(string) {}

func comeToFront(ctx context.Context) {
	runtime.WindowShow(ctx)
	runtime.WindowUnminimise(ctx) // Here, this is what raises the window.
}
