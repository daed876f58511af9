package api

import (
	"context"
	"path/filepath"

	"aocitray/backend/desktop"
	"aocitray/backend/dsh"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// ConnectionRef names one of dsh.connections.
type ConnectionRef struct {
	ProjectRef
	Home    string `json:"home"`
	Profile string `json:"profile"`
}

// A project's connection to DSH. The homes, workspaces and importable projects are in
// machine.survey, and the homes are chosen with settings.change.
func init() {
	// One for each home and profile: its summary, its last call if any, and a button with
	// remedy_label if there is a remedy. Ask again every few seconds while it is on screen.
	registerForProject("dsh.connections", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) ([]diagnose.Connection, error) {
		return e.DSH.Try(ctx, []store.Project{p}, false)[p.Slug], nil
	})
	// Show this, and ask, before the remedy "restore".
	registerForProject("dsh.last_good", func(_ context.Context, e *engine.Engine, p store.Project, request ConnectionRef) (dsh.GoodCopy, error) {
		return e.DSH.LastGood(connectionOf(e, p, request))
	})
	// The button of every remedy but "open_file" (dsh.show_file) and "install_aoci" (aoci's
	// repair). "reset" and "adopt" undo hand edits, after a backup: name the file beside the button.
	registerForProject("dsh.repair", func(ctx context.Context, e *engine.Engine, p store.Project, request ConnectionRef) (dsh.Report, error) {
		return e.DSH.Repair(ctx, p.Slug, request.Home, request.Profile)
	})
	// Opens the folder of a connection's file.
	registerForProject("dsh.show_file", func(_ context.Context, e *engine.Engine, p store.Project, request ConnectionRef) (None, error) {
		c := connectionOf(e, p, request)
		if c.File == "" {
			return None{}, fault.New("dsh_row_missing", "project", p.Name)
		}
		return None{}, desktop.Open(filepath.Dir(c.File))
	})
}

// connectionOf is empty if the project has no such connection.
func connectionOf(e *engine.Engine, p store.Project, ref ConnectionRef) diagnose.Connection {
	for _, c := range e.DSH.Connections([]store.Project{p})[p.Slug] {
		if c.Home == ref.Home && c.Profile == ref.Profile {
			return c
		}
	}
	return diagnose.Connection{}
}
