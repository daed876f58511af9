//go:build !windows

package window

import "github.com/wailsapp/wails/v2"

func (w *window) run() error { return wails.Run(w.options()) }
