//go:build !windows

package desktop

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"aocitray/backend/platform/proc"
)

// Each terminal, with the option after which the command and its arguments follow one by one.
var terminals = [][]string{
	{"x-terminal-emulator", "-e"}, {"gnome-terminal", "--"}, {"konsole", "-e"},
	{"xfce4-terminal", "-x"}, {"ptyxis", "--"}, {"alacritty", "-e"}, {"kitty", "--"}, {"xterm", "-e"},
}

func open(target string) error {
	return proc.Detach(proc.Command("xdg-open", target))
}

func console(dir, program string, args []string) error {
	const runThenWait = `cd "$0" && "$@"; read -r _`
	for _, terminal := range terminals {
		if path, err := exec.LookPath(terminal[0]); err == nil {
			return proc.Detach(proc.Command(path, slices.Concat(terminal[1:], []string{"sh", "-c", runThenWait, dir, program}, args)...))
		}
	}
	return errors.New("no terminal program is installed")
}

// SessionBus connects to the desktop's message bus. It never starts one.
func SessionBus() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	err = bus.Auth(nil)
	if err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
		return nil, err
	}
	return bus, nil
}

func presence() (locked bool, idle time.Duration) {
	bus, err := SessionBus()
	if err != nil {
		return false, 0
	}
	defer bus.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	ask := func(service, path, method string, answer any) bool {
		return bus.Object(service, dbus.ObjectPath(path)).CallWithContext(ctx, service+"."+method, dbus.FlagNoAutoStart).Store(answer) == nil
	}
	if !ask("org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver", "GetActive", &locked) {
		ask("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", "GetActive", &locked)
	}
	var milliseconds uint64
	ask("org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "GetIdletime", &milliseconds)
	return locked, time.Duration(milliseconds) * time.Millisecond
}

// BatterySaver reports whether the person has asked the computer to save power.
func BatterySaver() bool {
	profile, _ := os.ReadFile("/sys/firmware/acpi/platform_profile")
	return strings.TrimSpace(string(profile)) == "low-power"
}

func yieldForeground() {}
