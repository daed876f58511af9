//go:build !windows

package notify

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"aocitray/backend/desktop"
	"aocitray/backend/platform/atomicfile"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	patience    = 10 * time.Second
)

var markupEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Notifier sends notifications. It is safe for concurrent use.
type Notifier struct {
	open func(link string)

	mu  sync.Mutex
	bus *dbus.Conn
	// links holds, for each notification still shown, the link of each action.
	links map[uint32]map[string]string
}

func (n *Notifier) send(notification Notification) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.connect(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	server := n.bus.Object(service, servicePath)

	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return err
	}
	body := notification.Body
	if slices.Contains(capabilities, "body-markup") {
		body = markupEscapes.Replace(body)
	}
	var actions []string
	links := map[string]string{}
	offer := func(key string, action Button) {
		actions = append(actions, key, busText(action.Label))
		links[key] = action.Link
	}
	if notification.Link != "" {
		offer("default", Button{Label: appName, Link: notification.Link})
	}
	for i, action := range notification.Actions {
		offer(strconv.Itoa(i), action)
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(strings.TrimSuffix(desktop.EntryName, ".desktop"))}
	if notification.Silent {
		hints["suppress-sound"] = dbus.MakeVariant(true)
	}
	var id uint32
	err := server.CallWithContext(ctx, service+".Notify", 0,
		appName, uint32(0), "", busText(notification.Title), busText(body), actions, hints, int32(-1)).Store(&id)
	if err == nil {
		n.links[id] = links
	}
	return err
}

// busText mends what D-Bus refuses to carry. A file's name need not be valid UTF-8.
func busText(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}

func (n *Notifier) connect() error {
	if n.bus != nil && n.bus.Connected() {
		return nil
	}
	bus, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	if err := bus.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(service)); err != nil {
		_ = bus.Close()
		return err
	}
	signals := make(chan *dbus.Signal, 64)
	bus.Signal(signals)
	n.bus, n.links = bus, map[uint32]map[string]string{}
	go func() {
		for signal := range signals {
			if link := n.clicked(signal); link != "" {
				n.open(link)
			}
		}
	}()
	return nil
}

func (n *Notifier) clicked(signal *dbus.Signal) (link string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var id, reason uint32
	var action string
	switch {
	case signal.Name == service+".ActionInvoked" && dbus.Store(signal.Body, &id, &action) == nil:
		return n.links[id][action]
	case signal.Name == service+".NotificationClosed" && dbus.Store(signal.Body, &id, &reason) == nil:
		delete(n.links, id)
	}
	return ""
}

func entryPath() string {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	return filepath.Join(data, "applications", desktop.EntryName)
}

func locations() []string { return []string{entryPath()} }

func register(program, iconPath string) error {
	return ensureFile(entryPath(), desktop.Entry(program, "open -- %u",
		"Icon="+iconPath, "Categories=Development;", "StartupWMClass=aoci-tray-window", "MimeType=x-scheme-handler/"+Scheme+";"))
}

func unregister() error { return atomicfile.Remove(entryPath()) }
