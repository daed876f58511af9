package desktoptest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/proc"
)

const notificationService = "org.freedesktop.Notifications"

// dunst offers each action to its menu program as a line that ends in "[id,key]".
// Ours picks, once, the line named in a file. Nothing times out, so a slow test can still click.
const dunstConfig = `[global]
font = Sans 11
markup = full
width = 380
frame_width = 1
dmenu = sh -c 'grep -F -f "$0" && : > "$0"' CHOICE
[urgency_normal]
timeout = 0
`

// Notification is one that the notification server accepted.
type Notification struct {
	// Body is as it was sent, so with its markup escaped.
	App, Title, Body string
	// Buttons holds the labels of the actions other than the plain click.
	Buttons []string

	id   uint32
	keys map[string]string
}

type inbox struct {
	mu       sync.Mutex
	accepted []Notification
	clicks   int
}

func (s *Session) startNotifications() {
	config := s.write("dunstrc", strings.Replace(dunstConfig, "CHOICE", filepath.Join(s.dir, "choice"), 1))
	s.daemon(proc.Command("dunst", "-config", config))
	Wait(s.t, "dunst", func() bool { return s.dunst("Ping") == nil })

	monitor := s.connect()
	rules := []string{"member='Notify'", "member='ActionInvoked'", "type='method_return',sender='" + notificationService + "'"}
	require.NoError(s.t, monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	messages := make(chan *dbus.Message, 1024)
	monitor.Eavesdrop(messages)
	// godbus panics if a message comes while it closes a connection that is still listening.
	s.t.Cleanup(func() { monitor.Eavesdrop(nil) })
	go s.inbox.collect(messages)
}

// collect pairs each Notify call with its answer, which holds the id.
func (in *inbox) collect(messages <-chan *dbus.Message) {
	asked := map[string]Notification{}
	for message := range messages {
		in.mu.Lock()
		if message.Type == dbus.TypeMethodCall && len(message.Body) == 8 {
			asked[fmt.Sprint(message.Headers[dbus.FieldSender].Value(), " ", message.Serial())] = parseNotify(message.Body)
		}
		call := fmt.Sprint(message.Headers[dbus.FieldDestination].Value(), " ", message.Headers[dbus.FieldReplySerial].Value())
		if n, ok := asked[call]; ok && dbus.Store(message.Body, &n.id) == nil {
			in.accepted = append(in.accepted, n)
		}
		if message.Headers[dbus.FieldMember].Value() == "ActionInvoked" {
			in.clicks++
		}
		in.mu.Unlock()
	}
}

func parseNotify(args []any) Notification {
	n := Notification{App: args[0].(string), Title: args[3].(string), Body: args[4].(string), keys: map[string]string{}}
	for pair := range slices.Chunk(args[5].([]string), 2) {
		if key, label := pair[0], pair[1]; key != "default" {
			n.Buttons, n.keys[label] = append(n.Buttons, label), key
		}
	}
	return n
}

// Notifications lists all that have been shown so far, oldest first.
func (s *Session) Notifications() []Notification {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	return slices.Clone(s.inbox.accepted)
}

// WaitNotification waits for a notification with text in its title or body, and returns the newest.
func (s *Session) WaitNotification(text string) (found Notification) {
	s.t.Helper()
	if !eventually(func() bool {
		for _, n := range s.Notifications() {
			if strings.Contains(n.Title+"\n"+n.Body, text) {
				found = n
			}
		}
		return found.id != 0
	}) {
		s.t.Fatalf("no notification says %q; there were %+v", text, s.Notifications())
	}
	return found
}

// ClickNotification clicks the notification itself.
func (s *Session) ClickNotification(n Notification) { s.invoke(n, "default") }

// ClickButton clicks one of a notification's buttons.
func (s *Session) ClickButton(n Notification, label string) {
	s.t.Helper()
	require.Contains(s.t, n.Buttons, label)
	s.invoke(n, n.keys[label])
}

func (s *Session) invoke(n Notification, key string) {
	s.t.Helper()
	before := s.inbox.clickCount()
	s.write("choice", fmt.Sprintf("[%d,%s]\n", n.id, key))
	// dunst offers only what it has drawn, so keep asking.
	Wait(s.t, "the click on "+n.Title, func() bool {
		require.NoError(s.t, s.dunst("ContextMenuCall"))
		return s.inbox.clickCount() > before
	})
}

func (in *inbox) clickCount() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.clicks
}

func (s *Session) dunst(method string) error {
	return s.Bus.Object(notificationService, "/org/freedesktop/Notifications").Call("org.dunstproject.cmd0."+method, 0).Err
}
