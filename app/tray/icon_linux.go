package tray

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"log/slog"
	"os"
	"strings"

	// This fork speaks to the taskbar over the message bus. The original loads GTK, which would
	// nearly double the resident's memory, and slow the start of every command.
	"fyne.io/systray"

	"aocitray/backend/buildinfo"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
)

type nativeItem = systray.MenuItem

var (
	addItem      = systray.AddMenuItem
	addSeparator = systray.AddSeparator
	setTooltip   = systray.SetTooltip
)

func setPicture(file []byte) { systray.SetIcon(withHardEdges(file)) }

// withHardEdges makes each pixel of a PNG file either solid or clear, because systray gives
// those in between the wrong colour. The taskbar softens the edges again as it shrinks the icon.
func withHardEdges(file []byte) []byte {
	soft, _ := png.Decode(bytes.NewReader(file)) // Our own pictures, which the tests read.
	hard := image.NewNRGBA(soft.Bounds())
	for y := range soft.Bounds().Dy() {
		for x := range soft.Bounds().Dx() {
			pixel := color.NRGBAModel.Convert(soft.At(x, y)).(color.NRGBA)
			if pixel.A >= 128 {
				pixel.A = 255
				hard.SetNRGBA(x, y, pixel)
			}
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, hard)
	return encoded.Bytes()
}

// Available says why no icon can be shown, or returns nil.
func Available() error {
	if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault.New("no_desktop")
	}
	return nil
}

// showIcon returns when ctx ends, or the person's desktop session does.
func showIcon(ctx context.Context, watch views) {
	bus, err := desktop.SessionBus()
	if err != nil {
		slog.Warn("there is no message bus, so checks go on without an icon", "error", err)
		<-ctx.Done()
		return
	}
	defer bus.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(bus.Context(), stop)

	systray.SetTitle(buildinfo.Name)
	start, end := systray.RunWithExternalLoop(nil, nil)
	start()
	defer end()
	draw(ctx, watch)
}

// A single _ would underline the next letter, and vanish.
func menuText(label string) string { return strings.ReplaceAll(label, "_", "__") }
