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
	// One line for each home and profile: its summary, its last call if any, and a button with
	// remedy_label if there is a remedy. Ask again every few seconds while it is on screen.
	registerForProject("dsh.connections", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) ([]diagnose.Connection, error) {
		return connectionsOf(e, p), nil
	})
	// The button of every remedy but "open_file" (dsh.show_file) and "install_aoci" (aoci's
	// repair). "reset" and "adopt" undo hand edits, after a backup: name the file beside the button.
	registerForProject("dsh.repair", func(ctx context.Context, e *engine.Engine, p store.Project, request ConnectionRef) (dsh.Report, error) {
		return e.DSH.Repair(ctx, p.Slug, request.Home, request.Profile)
	})
	// Call it after attaching an importable project whose source is "row", to replace that row with ours.
	registerForProject("dsh.adopt", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (dsh.Report, error) {
		return e.DSH.Adopt(ctx, p)
	})
	// Opens the folder of a connection's file.
	registerForProject("dsh.show_file", func(_ context.Context, e *engine.Engine, p store.Project, request ConnectionRef) (None, error) {
		for _, c := range connectionsOf(e, p) {
			if c.Home == request.Home && c.Profile == request.Profile && c.File != "" {
				return None{}, desktop.Open(filepath.Dir(c.File))
			}
		}
		return None{}, fault.New("dsh_row_missing", "project", p.Name)
	})
}

func connectionsOf(e *engine.Engine, p store.Project) []diagnose.Connection {
	return e.DSH.Connections([]store.Project{p})[p.Slug]
}
