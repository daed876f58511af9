//go:build windows || cgo

package tray

import (
	"context"
	"sync/atomic"

	"github.com/getlantern/systray"
)

// views sends the view to show now, and again after each change, until ctx ends.
type views func(ctx context.Context, show func(view))

// draw keeps the icon and its menu in step with the views.
func draw(ctx context.Context, watch views) {
	var (
		shown view
		slots []*slot
	)
	watch(ctx, func(v view) {
		if v.look != shown.look {
			systray.SetIcon(iconFile(v.look.png()))
		}
		if v.tooltip != shown.tooltip {
			systray.SetTooltip(v.tooltip)
		}
		slots = fill(slots, v.items, systray.AddMenuItem)
		shown = v
	})
}

// slot is one place in a menu.
type slot struct {
	native   *systray.MenuItem
	label    string
	enabled  bool
	click    atomic.Value
	children []*slot
}

// fill shows the items in the slots, and adds the slots that are missing. systray cannot remove one.
func fill(slots []*slot, items []item, add func(title, tooltip string) *systray.MenuItem) []*slot {
	for i, it := range items {
		switch {
		case it.separator && i == len(slots):
			systray.AddSeparator()
			slots = append(slots, nil)
		case i == len(slots):
			slots = append(slots, newSlot(add(" ", "")))
		}
		if !it.separator {
			slots[i].set(it)
		}
	}
	return slots
}

func newSlot(native *systray.MenuItem) *slot {
	s := &slot{native: native, label: " ", enabled: true}
	go func() {
		// systray drops a click unless someone is receiving, so the work is done elsewhere.
		for range native.ClickedCh {
			click, _ := s.click.Load().(func())
			if click != nil {
				go click()
			}
		}
	}()
	return s
}

// set touches only what differs, so that an open menu does not flicker.
func (s *slot) set(it item) {
	s.click.Store(it.click)
	if it.label == "" {
		if s.label != "" {
			s.native.Hide()
		}
		s.label = ""
		return
	}
	if it.label != s.label {
		s.native.SetTitle(menuText(it.label)) // This also shows a hidden item.
	}
	if it.enabled() && !s.enabled {
		s.native.Enable()
	} else if !it.enabled() && s.enabled {
		s.native.Disable()
	}
	s.label, s.enabled = it.label, it.enabled()
	s.children = fill(s.children, it.children, s.native.AddSubMenuItem)
}
