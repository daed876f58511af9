package discover

import (
	"maps"
	"slices"

	"aocitray/backend/dsh/patch"
)

// Stack is the layers of one profile, and the rows that DSH composes from them.
type Stack struct {
	Home, Profile string
	Layers        []*Layer
	Rows          []*Plugin
	// byName finds rows by their unique names. It is nil until the layers are composed.
	byName map[uniqueName][]*Plugin
}

// uniqueName is an id or a server name. DSH does not start when two rows have the same one.
type uniqueName struct{ key, value string }

func uniqueNames(row patch.Map) []uniqueName {
	names := []uniqueName{
		{"id", patch.Lookup[string](row, "id")},
		{"serverName", patch.Lookup[string](row, "config", "serverName")},
	}
	return slices.DeleteFunc(names, func(name uniqueName) bool { return name.value == "" })
}

// compose follows DSH: layers apply in order, and an override replaces whole top-level keys.
func (s *Stack) compose() {
	s.Rows = nil
	latest := map[string]*Plugin{}
	for _, l := range s.Layers {
		if l.File == nil {
			continue
		}
		for i, entry := range l.File.Entries {
			for j, item := range patch.Lookup[[]any](entry, "insert") {
				s.insert(latest, item, Plugin{Layer: l, Place: patch.Place{Entry: i, Item: j}})
			}
			if r := latest[patch.Lookup[string](entry, "id")]; r != nil && r.OverriddenBy(entry) {
				r.Value = maps.Clone(r.Value)
				maps.Copy(r.Value, entry.(patch.Map))
				r.Overrides = append(r.Overrides, Override{l, entry.(patch.Map)})
			}
		}
	}
	s.byName = map[uniqueName][]*Plugin{}
	for _, r := range s.Rows {
		for _, name := range uniqueNames(r.Value) {
			s.byName[name] = append(s.byName[name], r)
		}
	}
}

// insert adds an item as a row that stands where r says. A group brings its members along.
func (s *Stack) insert(latest map[string]*Plugin, item any, r Plugin) {
	r.ID = patch.Lookup[string](item, "id")
	r.Written = patch.Lookup[patch.Map](item)
	r.Value = r.Written
	r.profileDir = ProfileDir(s.Home, s.Profile)
	s.Rows = append(s.Rows, &r)
	latest[r.ID] = &r
	if !Truthy(r.Value["group"]) {
		return
	}
	for _, member := range patch.Lookup[[]any](item, "config") {
		s.insert(latest, member, Plugin{Layer: r.Layer, Place: r.Place, Grouped: true})
	}
}

// WithID lists the rows that have an id.
func (s *Stack) WithID(id string) []*Plugin { return s.byName[uniqueName{"id", id}] }

// Rival finds a row that has the id or the server name of value, and for which counts is true.
func Rival(stacks []*Stack, value patch.Map, counts func(*Plugin) bool) *Plugin {
	for _, s := range stacks {
		for _, name := range uniqueNames(value) {
			if i := slices.IndexFunc(s.byName[name], counts); i >= 0 {
				return s.byName[name][i]
			}
		}
	}
	return nil
}

// Truthy is JavaScript's idea of true. An expression cannot be known, and counts as false.
func Truthy(value any) bool {
	return !patch.IsScripted(value) && value != nil && value != false && value != "" && value != 0.0
}
