package tray

import (
	"context"
	"sync/atomic"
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
			setPicture(v.look.png())
		}
		if v.tooltip != shown.tooltip {
			setTooltip(v.tooltip)
		}
		slots = fill(slots, v.items, addItem)
		shown = v
	})
}

// slot is one place in a menu.
type slot struct {
	native   *nativeItem
	label    string
	enabled  bool
	click    atomic.Value
	children []*slot
}

// fill shows the items in the slots, and adds the slots that are missing. systray cannot remove one.
func fill(slots []*slot, items []item, add func(title, tooltip string) *nativeItem) []*slot {
	for i, it := range items {
		switch {
		case it.separator && i == len(slots):
			addSeparator()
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

func newSlot(native *nativeItem) *slot {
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
		s.native.SetTitle(menuText(it.label))
	}
	if s.label == "" {
		s.native.Show()
	}
	if it.enabled() && !s.enabled {
		s.native.Enable()
	} else if !it.enabled() && s.enabled {
		s.native.Disable()
	}
	s.label, s.enabled = it.label, it.enabled()
	s.children = fill(s.children, it.children, s.native.AddSubMenuItem)
}
