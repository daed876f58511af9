package engine

import (
	"context"

	"aocitray/backend/database"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// DatabaseReport is a project's verdict with its databases.
type DatabaseReport struct {
	Project ProjectStatus     `json:"project"`
	Sources []database.Source `json:"sources"`
}

// AddDatabase connects a source, or replaces its connection, and reads its tables for review.
func (e *Engine) AddDatabase(ctx context.Context, p store.Project, form database.Form) (DatabaseReport, error) {
	return e.changeDatabases(ctx, p, func() error {
		_, err := e.Databases.Add(ctx, p, form)
		return err
	})
}

// AcceptDatabase passes on a person's consent to one snapshot.
func (e *Engine) AcceptDatabase(ctx context.Context, p store.Project, source, snapshot string) (DatabaseReport, error) {
	return e.changeDatabases(ctx, p, func() error {
		_, err := e.Databases.Accept(ctx, p, source, snapshot)
		return err
	})
}

// RemoveDatabase deletes a source's password and stops checking it.
func (e *Engine) RemoveDatabase(ctx context.Context, p store.Project, source string) (DatabaseReport, error) {
	return e.changeDatabases(ctx, p, func() error { return e.Databases.Remove(ctx, p, source) })
}

// CheckDatabases checks each source of a project, and then the project.
func (e *Engine) CheckDatabases(ctx context.Context, p store.Project) (DatabaseReport, error) {
	status, err := e.Checks.Check(ctx, p, store.TriggerPerson)
	return e.databaseReport(p, status, err)
}

func (e *Engine) changeDatabases(ctx context.Context, p store.Project, work func() error) (DatabaseReport, error) {
	status, err := e.Repairs.ChangeDatabases(ctx, p, work)
	return e.databaseReport(p, status, err)
}

func (e *Engine) databaseReport(p store.Project, status state.Status, err error) (DatabaseReport, error) {
	if err != nil {
		return DatabaseReport{}, err
	}
	sources, err := e.Databases.Sources(p)
	return DatabaseReport{Project: NewProjectStatus(p, status, nil), Sources: sources}, err
}
