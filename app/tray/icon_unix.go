//go:build !windows && cgo

package tray

import (
	"context"
	"os"

	"github.com/getlantern/systray"

	"aocitray/backend/fault"
)

// Available says why no icon can be shown, or returns nil. GTK would just end the process.
func Available() error {
	if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault.New("no_desktop")
	}
	return nil
}

func showIcon(ctx context.Context, watch views) {
	systray.Run(func() {
		draw(ctx, watch)
		systray.Quit()
	}, nil)
}

func iconFile(png []byte) []byte { return png }

func menuText(label string) string { return label }
