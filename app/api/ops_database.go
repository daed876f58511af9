package api

import (
	"context"

	"aocitray/backend/database"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// DatabaseFormRequest carries what a person entered. No answer ever repeats its password.
type DatabaseFormRequest struct {
	ProjectRef
	Form database.Form `json:"form"`
}

// DatabaseRequest names one source of a project.
type DatabaseRequest struct {
	ProjectRef
	Source string `json:"source"`
}

// DatabaseAcceptRequest names the snapshot that the person was shown.
type DatabaseAcceptRequest struct {
	DatabaseRequest
	Snapshot string `json:"snapshot"`
}

// DatabaseTablesRequest asks for a page of a source's tables.
type DatabaseTablesRequest struct {
	DatabaseRequest
	Query database.TableQuery `json:"query"`
}

// IndexedTablesRequest asks for a page of the tables that have an entry.
type IndexedTablesRequest struct {
	ProjectRef
	Query database.TableQuery `json:"query"`
}

// ImpactRequest names a table by its ref.
type ImpactRequest struct {
	ProjectRef
	Table string `json:"table"`
}

// DatabaseKeyring says whether passwords can be kept on this computer.
type DatabaseKeyring struct {
	Problem *fault.Error `json:"problem,omitempty"`
}

// DatabaseGrants is SQL for an administrator.
type DatabaseGrants struct {
	SQL string `json:"sql"`
}

// Labels are "db.state.<state>", "db.change.<change>" and "db.part.<part>".
func init() {
	// Instant. A "not_connected" or "disconnected" source opens the form with its settings filled in.
	registerForProject("database.list", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) ([]database.Source, error) {
		return e.Databases.Sources(p)
	})
	// Ask as the form opens. With a problem, show it and offer only the variable.
	register("database.keyring", func(ctx context.Context, _ *engine.Engine, _ None) (DatabaseKeyring, error) {
		return DatabaseKeyring{fault.From(database.KeyringProblem(ctx))}, nil
	})
	// Instant, and takes a half-filled form. Show it with a copy button, and open it on "db_no_tables".
	register("database.grants", func(_ context.Context, _ *engine.Engine, settings database.Description) (DatabaseGrants, error) {
		return DatabaseGrants{database.Grants(settings)}, nil
	})
	// The "Test" button. The form has fields and a password, or "pasted", or "variable". Nothing is saved.
	registerForProject("database.test", func(ctx context.Context, e *engine.Engine, p store.Project, request DatabaseFormRequest) (database.Contact, error) {
		return e.Databases.Test(ctx, p, request.Form)
	})
	// Saves only a connection that works. An id that exists is edited, and needs its password again.
	// Go on to the review while the source is "needs_review".
	registerForProject("database.add", func(ctx context.Context, e *engine.Engine, p store.Project, request DatabaseFormRequest) (engine.DatabaseReport, error) {
		return e.AddDatabase(ctx, p, request.Form)
	})
	// The review ("review_database"): instant pages of at most 200, changed tables first.
	registerForProject("database.tables", func(_ context.Context, e *engine.Engine, p store.Project, request DatabaseTablesRequest) (database.Page, error) {
		return e.Databases.Tables(p, request.Source, request.Query)
	})
	// On the person's click, with the snapshot of the page on show. On "db_snapshot_changed", show the
	// review again. Afterwards offer the project's next step, which is the job that writes the entries.
	registerForProject("database.accept", func(ctx context.Context, e *engine.Engine, p store.Project, request DatabaseAcceptRequest) (engine.DatabaseReport, error) {
		return e.AcceptDatabase(ctx, p, request.Source, request.Snapshot)
	})
	registerForProject("database.check", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (engine.DatabaseReport, error) {
		return e.CheckDatabases(ctx, p)
	})
	// Deletes the password. A source whose tables were accepted stays listed as "disconnected".
	registerForProject("database.remove", func(ctx context.Context, e *engine.Engine, p store.Project, request DatabaseRequest) (engine.DatabaseReport, error) {
		return e.RemoveDatabase(ctx, p, request.Source)
	})
	// The tables to pick from for an impact. It runs aoci, so ask on a pause in typing.
	registerForProject("database.indexed", func(ctx context.Context, e *engine.Engine, p store.Project, request IndexedTablesRequest) (database.Page, error) {
		return e.Databases.Indexed(ctx, p, request.Query)
	})
	// Group the files by distance. It knows only the relations that the model wrote: say so when it is empty.
	registerForProject("database.impact", func(ctx context.Context, e *engine.Engine, p store.Project, request ImpactRequest) (database.Impact, error) {
		return e.Databases.Impact(ctx, p, request.Table)
	})
}
