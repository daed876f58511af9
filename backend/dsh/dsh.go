// Package dsh connects projects to DeepSeek Harness: it finds DSH's homes and profiles, keeps
// our rows in their patch files, and tells how each connection stands.
package dsh

import (
	"aocitray/backend/fault"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// Manager keeps DSH in step with one data folder.
type Manager struct {
	// Self is the program that the shared row runs.
	Self string

	store    *store.Store
	aociPath func() string
}

// New returns a manager. aociPath gives the installed aoci, or "" while there is none.
func New(s *store.Store, aociPath func() string) *Manager {
	return &Manager{Self: self.Resident(), store: s, aociPath: aociPath}
}

// Report lists what could not be done. Everything else was done.
type Report struct {
	Problems []*fault.Error `json:"problems"`
}

// FileDiff is what would be written to one patch file, as a unified diff.
type FileDiff struct {
	Path    string       `json:"path"`
	Diff    string       `json:"diff"`
	Problem *fault.Error `json:"problem,omitempty"`
}
