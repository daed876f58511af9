package database_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

// fixture is an aligned project and a server. Its keyring is in memory: the journey in app/e2e
// uses the real ones.
type fixture struct {
	*database.Service
	t       testing.TB
	store   *store.Store
	server  *dbtest.Server
	project store.Project
}

func setUp(t testing.TB, start func(testing.TB, database.ServerKind) *dbtest.Server, engine database.ServerKind) *fixture {
	keyring.MockInit()
	f := &fixture{t: t, store: store.Open(machinetest.Isolate(t).DataDir), server: start(t, engine)}
	f.project = store.Project{Slug: "shop", Name: "shop", Root: aocitest.Indexed(t, f.server.Program, "shop")}
	f.Service = database.New(f.store, func(context.Context) (aoci.Program, error) { return f.server.Program, nil })
	return f
}

func withEachEngine(t *testing.T, test func(*testing.T, *fixture)) {
	for _, engine := range []database.ServerKind{database.PostgreSQL, database.MySQL} {
		t.Run(string(engine), func(t *testing.T) { test(t, setUp(t, dbtest.Start, engine)) })
	}
}

func (f *fixture) add() database.Source {
	f.t.Helper()
	source, err := f.Add(f.t.Context(), f.project, f.server.Form())
	require.NoError(f.t, err)
	return source
}

func (f *fixture) accept(source database.Source) database.Source {
	f.t.Helper()
	source, err := f.Accept(f.t.Context(), f.project, source.Settings.ID, source.Outcome.Snapshot)
	require.NoError(f.t, err)
	return source
}

func (f *fixture) fill() { aocitest.Fill(f.t, f.server.Program, f.project.Root) }

func (f *fixture) index() {
	f.t.Helper()
	f.accept(f.add())
	f.fill()
}

func (f *fixture) refresh() database.Source {
	f.t.Helper()
	require.NoError(f.t, f.Refresh(f.t.Context(), f.project))
	sources, err := f.Sources(f.project)
	require.NoError(f.t, err)
	require.Len(f.t, sources, 1)
	return sources[0]
}

func (f *fixture) aociSays() *aoci.Governance {
	f.t.Helper()
	report, err := f.server.Program.In(f.project.Root).Check(f.t.Context())
	require.NoError(f.t, err)
	return report.Governance
}

func (f *fixture) requireProblem(code string) {
	f.t.Helper()
	f.refresh()
	tables, problems := f.Verdict(f.project)
	require.Empty(f.t, tables)
	require.NotNil(f.t, problems["primary"])
	require.Equal(f.t, code, problems["primary"].Code, problems["primary"].Error())
}

func requireFault(t testing.TB, code string, err error) {
	t.Helper()
	require.Equal(t, code, fault.Code(err), "%v", err)
	if err != nil {
		require.NotContains(t, err.Error(), dbtest.Marker)
	}
}
