package store

import (
	"encoding/json"
	"slices"
	"time"
)

// ChangeKind says what sort of thing we wrote.
type ChangeKind string

// What we write outside the data folder.
const (
	// ChangeRow is a row in a DSH patch file: Target is the file and ID the row's id.
	ChangeRow ChangeKind = "row"
	// ChangeKeptRow is a row that we wrote and have left to the person.
	ChangeKeptRow ChangeKind = "kept_row"
	// ChangePatchFile is what it takes to give a patch file its first bytes back.
	ChangePatchFile ChangeKind = "patch_file"
	// ChangeFile is a whole file of ours, such as the skill or the bridge.
	ChangeFile      ChangeKind = "file"
	ChangeAutostart ChangeKind = "autostart"
	// ChangeIdentity is the notification identity and the link scheme.
	ChangeIdentity ChangeKind = "identity"
	// ChangeSecret is a keyring item; Target names it.
	ChangeSecret ChangeKind = "secret"
	ChangeAoci   ChangeKind = "aoci"
	// ChangeGitTrust is a safe.directory line in the person's Git configuration.
	ChangeGitTrust ChangeKind = "git_trust"
)

// Change is one thing that we wrote elsewhere. Kind, Target and ID identify it.
type Change struct {
	Kind    ChangeKind `json:"kind"`
	Target  string     `json:"target"`
	ID      string     `json:"id,omitempty"`
	Project string     `json:"project,omitempty"`
	At      time.Time  `json:"at"`
	// Data is whatever the writer needs in order to undo it.
	Data json.RawMessage `json:"data,omitempty"`
}

// Changes lists what we wrote outside the data folder and the repositories.
type Changes struct {
	Items []Change `json:"changes"`
}

// Label is the catalogue key that says what the change is.
func (c Change) Label() string {
	if c.Kind == ChangeSecret && c.Project == "" {
		return "change.secret." + c.ID // The app's own passwords each have a text.
	}
	return "change." + string(c.Kind)
}

// Is reports whether both records are of one change.
func (c Change) Is(other Change) bool {
	return c.Kind == other.Kind && c.Target == other.Target && c.ID == other.ID
}

// Put adds a change, or replaces the record of it and keeps its time.
func (c *Changes) Put(change Change) {
	if i := slices.IndexFunc(c.Items, change.Is); i >= 0 {
		change.At = c.Items[i].At
		c.Items[i] = change
		return
	}
	change.At = time.Now()
	c.Items = append(c.Items, change)
}

// Drop removes the record of a change.
func (c *Changes) Drop(change Change) {
	c.Items = slices.DeleteFunc(c.Items, change.Is)
}

// OfKind lists the changes of one kind.
func (c Changes) OfKind(kind ChangeKind) []Change {
	return slices.DeleteFunc(slices.Clone(c.Items), func(change Change) bool { return change.Kind != kind })
}

// Record notes a change. Call it before making the change, so that a crash cannot hide it.
func (s *Store) Record(change Change) error {
	return s.Changes.Update(func(changes *Changes) { changes.Put(change) })
}

// Forget drops the record of a change that has been undone.
func (s *Store) Forget(change Change) error {
	return s.Changes.Update(func(changes *Changes) { changes.Drop(change) })
}
