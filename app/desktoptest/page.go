package desktoptest

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

const (
	registryDaemon = "/usr/libexec/at-spi2-registryd"
	atspi          = "org.a11y.atspi."
	// Bits of an accessible object's state.
	stateEnabled = 1 << 8
)

// By number, because WebKit does not name them: check box, tab, button, toggle and link.
var pressableRoles = []uint32{7, 37, 43, 62, 88}

// accessible is a part of a window, as a screen reader knows it.
type accessible struct {
	Owner string
	Path  dbus.ObjectPath
}

// StartScreenReader lets Press work on the windows that are opened from now on.
func (s *Session) StartScreenReader() {
	s.t.Helper()
	machinetest.Need(s.t, paths.Exists(registryDaemon), "at-spi2-core")
	s.t.Setenv("NO_AT_BRIDGE", "0")
	s.t.Setenv("AT_SPI_BUS_ADDRESS", os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	s.daemon(proc.Command(registryDaemon))
	Wait(s.t, "the accessibility registry", func() bool {
		var running bool
		return s.Bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, atspi+"Registry").Store(&running) == nil && running
	})
}

// Press waits for an enabled control in a real window whose name begins with name, and presses it.
func (s *Session) Press(name string) {
	s.t.Helper()
	var seen []string
	pressed := eventually(func() bool {
		seen = nil
		return s.pressBelow(accessible{atspi + "Registry", "/org/a11y/atspi/accessible/root"}, name, &seen)
	})
	if !pressed {
		s.t.Fatalf("no control named %q among %q; see %s", name, seen, s.Screenshot("missing-control"))
	}
}

func (s *Session) pressBelow(node accessible, wanted string, seen *[]string) bool {
	var role uint32
	var name string
	var state []uint32
	if s.ask(node, &role, atspi+"Accessible.GetRole") && slices.Contains(pressableRoles, role) {
		s.ask(node, &name, "org.freedesktop.DBus.Properties.Get", atspi+"Accessible", "Name")
		*seen = append(*seen, name)
		var done bool
		return strings.HasPrefix(name, wanted) && s.ask(node, &state, atspi+"Accessible.GetState") && state[0]&stateEnabled != 0 &&
			s.ask(node, &done, atspi+"Action.DoAction", int32(0)) && done
	}
	// One by one, because the list of children leaves out a page in another process.
	var children int32
	s.ask(node, &children, "org.freedesktop.DBus.Properties.Get", atspi+"Accessible", "ChildCount")
	for i := range children {
		var child accessible
		if s.ask(node, &child, atspi+"Accessible.GetChildAtIndex", i) && s.pressBelow(child, wanted, seen) {
			return true
		}
	}
	return false
}

// ask fails quietly: a page changes while it is being read.
func (s *Session) ask(node accessible, answer any, method string, args ...any) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	return s.Bus.Object(node.Owner, node.Path).CallWithContext(ctx, method, 0, args...).Store(answer) == nil
}

// CloseWindow closes a window as a person would. A key press can be lost while the focus is
// moving, so it is repeated until the window has gone.
func (s *Session) CloseWindow(title string) {
	s.t.Helper()
	id := s.WaitWindow(title)
	Wait(s.t, "the window to close", func() bool {
		_ = proc.Command("xdotool", "windowactivate", id, "sleep", "0.2", "key", "alt+F4", "sleep", "0.5").Run() // It may be gone already.
		return len(s.Windows(title)) == 0
	})
}
