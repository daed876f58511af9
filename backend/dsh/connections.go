package dsh

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"time"

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func (m *Manager) inspect() *diagnose.Inspector { return diagnose.Inspect(m.look(), &m.trials) }

// Connections tells, by slug, how each project stands in each profile that should have it. It only reads.
func (m *Manager) Connections(projects []store.Project) map[string][]diagnose.Connection {
	inspector := m.inspect()
	all := make(map[string][]diagnose.Connection, len(projects))
	for _, p := range projects {
		all[p.Slug] = inspector.Connections(p)
	}
	return all
}

// Try is Connections after starting the servers whose rows are not just as we write them.
// With all it starts every server, however recently it was tried.
func (m *Manager) Try(ctx context.Context, projects []store.Project, all bool) map[string][]diagnose.Connection {
	found := slices.Collect(maps.Values(m.Connections(projects)))
	m.trials.Run(ctx, slices.Concat(found...), all)
	return m.Connections(projects)
}

// Bridge tells which parts of the bridge are on.
func (m *Manager) Bridge() bridge.Report {
	return bridge.Status(m.store, m.inspect().BridgeLoads())
}

// GoodCopy is what the remedy "restore" would put in the place of a broken file.
type GoodCopy struct {
	FileDiff
	CopiedAt time.Time `json:"copied_at"`
}

// LastGood compares the broken file of a connection with its last good copy.
func (m *Manager) LastGood(c diagnose.Connection) (GoodCopy, error) {
	if c.Remedy != diagnose.RemedyRestore {
		return GoodCopy{}, fault.New("dsh_no_good_copy")
	}
	pic := m.look()
	l := pic.LayerAt(c.File)
	good, copiedAt := pic.LastGood(l)
	return GoodCopy{diffOf(rows.Rewrite{Path: l.Path, Before: l.Data, After: good}), copiedAt}, nil
}

// Server prepares the command that DSH would run for a project.
func (m *Manager) Server(p store.Project) (*exec.Cmd, error) {
	return m.inspect().Server(p)
}
