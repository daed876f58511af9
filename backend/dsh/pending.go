package dsh

import (
	"context"
	"errors"
	"os/exec"

	"aocitray/backend/store"
)

func (m *Manager) foreignNames() map[string]bool { return nil }

// Sync makes every patch file match the projects and settings.
func (m *Manager) Sync(context.Context) (Report, error) { return Report{}, errors.ErrUnsupported }

// Preview shows what Sync would write for these projects.
func (m *Manager) Preview([]store.Project) ([]FileDiff, error) { return nil, errors.ErrUnsupported }

// Server prepares the command of the project's row as it stands on disk.
func (m *Manager) Server(store.Project) (*exec.Cmd, error) { return nil, errors.ErrUnsupported }

// Workspaces lists the folders that DSH knows.
func (m *Manager) Workspaces() []Workspace { return nil }

// Importable lists repositories that were connected by other means.
func (m *Manager) Importable() []Candidate { return nil }

// Adopt replaces the hand-written rows of an attached project with ours.
func (m *Manager) Adopt(context.Context, store.Project) (Report, error) {
	return Report{}, errors.ErrUnsupported
}

// Connections tells how each project stands, by slug.
func (m *Manager) Connections([]store.Project) map[string][]Connection { return nil }

// Repair carries out the remedy of one connection.
func (m *Manager) Repair(_ context.Context, slug, home, profile string) (Report, error) {
	return Report{}, errors.ErrUnsupported
}

// Withdraw removes every row and file of ours.
func (m *Manager) Withdraw(_ context.Context, keepDirect bool) (Report, error) {
	return Report{}, errors.ErrUnsupported
}

// NamesProgram reports whether somebody else's row runs the program.
func (m *Manager) NamesProgram(path string) bool { return false }

// AociRowIDs lists every row of a profile that serves aoci.
func (m *Manager) AociRowIDs(home, profile string) []string { return nil }
