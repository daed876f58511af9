// Package notify shows desktop notifications: toasts on Windows, and over D-Bus elsewhere.
package notify

import (
	"bytes"
	"os"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/icon"
	"aocitray/backend/store"
)

const (
	// Scheme starts our links, such as aoci-tray://open/project/<slug>.
	Scheme  = "aoci-tray"
	appName = "AOCI Tray"
)

// Notification is plain text, whatever characters it holds. A click opens Link.
type Notification struct {
	Title, Body, Link string
	Actions           []Button
	// Silent is for news that asks for nothing, and so makes no sound.
	Silent bool
}

// Button is a button on a notification.
type Button struct {
	Label, Link string
}

// New makes a notifier, and contacts nothing yet. On Linux a click calls open. On Windows it
// runs "aoci-tray open -- <link>", which also works after we have quit.
func New(open func(link string)) *Notifier { return &Notifier{open: open} }

// Send shows a notification.
func (n *Notifier) Send(notification Notification) error {
	if err := n.send(notification); err != nil {
		return fault.Wrap(err, "notification_failed")
	}
	return nil
}

// Register gives our notifications their name and icon, and has program open our links.
// Calling it at each start mends a moved folder.
func Register(s *store.Store, program string) error {
	for _, target := range locations() {
		if err := s.Record(store.Change{Kind: store.ChangeIdentity, Target: target}); err != nil {
			return err
		}
	}
	iconPath := s.Path(store.IconFile)
	if err := ensureFile(iconPath, icon.PNG); err != nil {
		return err
	}
	return register(program, iconPath)
}

// Unregister undoes Register.
func Unregister(s *store.Store) error {
	if err := unregister(); err != nil {
		return err
	}
	for _, target := range locations() {
		if err := s.Forget(store.Change{Kind: store.ChangeIdentity, Target: target}); err != nil {
			return err
		}
	}
	return nil
}

func ensureFile(path string, content []byte) error {
	if current, _ := os.ReadFile(path); bytes.Equal(current, content) {
		return nil
	}
	return atomicfile.Write(path, content, 0o644)
}
