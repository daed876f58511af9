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
	// A menu needs no OpenGL, and GTK's look for it loads graphics drivers larger than we are.
	const openGL = "GDK_GL"
	_, chosen := os.LookupEnv(openGL)
	if !chosen {
		_ = os.Setenv(openGL, "disable")
	}
	systray.Run(func() {
		if !chosen {
			_ = os.Unsetenv(openGL)
		}
		draw(ctx, watch)
		systray.Quit()
	}, nil)
}

func iconFile(png []byte) []byte { return png }

func menuText(label string) string { return label }
