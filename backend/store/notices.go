package store

import (
	"crypto/rand"
	"slices"
	"time"

	"aocitray/backend/i18n"
)

const maxNotices = 20

// Notice is something that happened by itself and that the person should hear of.
type Notice struct {
	ID      string       `json:"id"`
	At      time.Time    `json:"at"`
	Message i18n.Message `json:"message"`
}

// Notices are kept until they are dismissed.
type Notices struct {
	Items []Notice `json:"notices"`
}

func (n *Notices) add(message i18n.Message) {
	n.Items = append(n.Items, Notice{ID: rand.Text(), At: time.Now(), Message: message})
	n.Items = n.Items[max(0, len(n.Items)-maxNotices):]
}

// Tell keeps a notice for the person.
func (s *Store) Tell(message i18n.Message) error {
	return s.Notices.Update(func(n *Notices) { n.add(message) })
}

// Dismiss forgets a notice.
func (s *Store) Dismiss(id string) error {
	return s.Notices.Update(func(n *Notices) {
		n.Items = slices.DeleteFunc(n.Items, func(notice Notice) bool { return notice.ID == id })
	})
}
