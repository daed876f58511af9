// Package engine wires the backend's packages together and publishes what they know.
package engine

import (
	"aocitray/backend/database"
	"aocitray/backend/dsh"
	"aocitray/backend/project"
	"aocitray/backend/release"
	"aocitray/backend/store"
)

// Engine is the whole backend over one data folder. Making one touches nothing.
type Engine struct {
	Store     *store.Store
	Release   *release.Manager
	DSH       *dsh.Manager
	Databases *database.Service
	Projects  *project.Service
	// Revisions counts this process's view of changes; Tasks lists its long actions.
	Revisions *Revisions
	Tasks     *Tasks
	// Shell is nil outside the resident.
	Shell Shell
}

// Shell is what only the resident can do.
type Shell interface {
	// Show opens the window on a page of the link package.
	Show(page string) error
	TestNotification() error
	Quit()
}

// New wires an engine.
func New(s *store.Store) *Engine {
	e := &Engine{Store: s, Release: release.New(s), Revisions: newRevisions()}
	e.Tasks = &Tasks{changed: e.Revisions.Bump}
	e.DSH = dsh.New(s, func() string { return e.Release.Recorded().Path })
	e.Databases = database.New(s, e.Release.Program)
	e.Projects = project.New(s, e.Release.Program, e.DSH, e.Databases)
	return e
}
