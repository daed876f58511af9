package database_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

func TestSchemaChangesWaitForAPersonAndEndAligned(t *testing.T) {
	withEachEngine(t, func(t *testing.T, f *fixture) {
		name := func(table string) string { return f.server.Namespace() + "." + table }
		first := f.add()
		assert.Equal(t, database.SourceNeedsReview, first.State)
		assert.Empty(t, gittest.Git(t, f.project.Root, "status", "--porcelain"), "nothing is written before acceptance")
		assert.Equal(t, database.SourceAccepted, f.accept(first).State)
		f.fill()
		require.Equal(t, 2, f.aociSays().DatabaseEntryCount)
		assert.Equal(t, database.SourceAccepted, f.refresh().State)

		f.server.AddColumn("users", "phone")
		f.server.Create([]string{"id"}, "notes")
		f.server.Drop("orders")
		changed := f.refresh()
		assert.Equal(t, database.SourceNeedsReview, f.refresh().State, "checking again accepts nothing")
		tables, problems := f.Verdict(f.project)
		assert.Equal(t, []string{name("notes"), name("orders"), name("users")}, tables)
		assert.Empty(t, problems)
		assert.Equal(t, "aligned", f.aociSays().Result, "agents can go on maintaining code meanwhile")
		page, err := f.Tables(f.project, "primary", database.TableQuery{})
		require.NoError(t, err)
		assert.Equal(t, database.Page{Snapshot: changed.Outcome.Snapshot, Total: 3, Tables: []database.Table{
			{Ref: f.server.Ref("notes"), Name: name("notes"), Change: database.Added, Columns: []database.ColumnChange{{Name: "id", Now: "text"}}},
			{Ref: f.server.Ref("orders"), Name: name("orders"), Change: database.Dropped, Columns: []database.ColumnChange{{Name: "id", Was: "text"}, {Name: "total", Was: "text"}}},
			{Ref: f.server.Ref("users"), Name: name("users"), Change: database.Altered, Parts: []string{"columns"}, Columns: []database.ColumnChange{{Name: "phone", Now: "text"}}},
		}}, page)

		f.server.AddColumn("notes", "body")
		_, err = f.Accept(t.Context(), f.project, "primary", page.Snapshot)
		requireFault(t, "db_snapshot_changed", err)
		assert.Equal(t, "aligned", f.aociSays().Result, "a refused acceptance leaves the repository alone")

		f.accept(f.refresh())
		gittest.Write(t, f.project.Root, "src/a.go", "package src // Edited too.\n")
		f.fill()
		assert.Equal(t, "aligned", f.aociSays().Result)
		tables, problems = f.Verdict(f.project)
		assert.Empty(t, tables)
		assert.Empty(t, problems)
		assert.Empty(t, dbtest.FilesWithPassword(t, f.store.Dir, f.project.Root))
	})
}

func TestLostGrantsAndAStoppedServerAreNotDroppedTables(t *testing.T) {
	withEachEngine(t, func(t *testing.T, f *fixture) {
		f.index()
		f.server.Revoke()
		f.requireProblem("db_no_tables")
		assert.Equal(t, "aligned", f.aociSays().Result)
		f.server.Grant()
		assert.Equal(t, database.SourceAccepted, f.refresh().State)
		f.server.Stop()
		f.requireProblem("db_unreachable")
		assert.Equal(t, "aligned", f.aociSays().Result)
	})
}

func TestAcceptedTablesJoinOnceTheCodeIsAligned(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	gittest.Write(t, f.project.Root, "src/c.go", "package src\n")
	assert.Equal(t, database.SourceWaiting, f.accept(f.add()).State)
	assert.Equal(t, database.SourceWaiting, f.refresh().State)
	f.fill()
	assert.Equal(t, database.SourceAccepted, f.refresh().State)
	assert.True(t, f.aociSays().Has("database_cognition_missing"))
}

func TestACloneNeedsOnlyTheConnection(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	f.index()
	gittest.Commit(t, f.project.Root, "Add tables")
	clone := filepath.Join(t.TempDir(), "clone")
	gittest.Git(t, f.project.Root, "clone", "--quiet", ".", clone)
	f.project.Slug, f.project.Root = "clone", clone
	require.Equal(t, "evidence_required", f.aociSays().Result)
	f.requireProblem("db_not_connected")

	assert.Equal(t, database.SourceAccepted, f.add().State)
	assert.Equal(t, "aligned", f.aociSays().Result)
	assert.Empty(t, gittest.Git(t, clone, "status", "--porcelain"))
}

func TestASourceThatWasNeverAcceptedIsForgottenWhole(t *testing.T) {
	f := setUp(t, dbtest.StandIn, database.PostgreSQL)
	f.add()
	require.NoError(t, f.Remove(t.Context(), f.project, "primary"))

	// A colleague's source of the same name then comes with a pull.
	declaration := aoci.Declaration{
		ID: "primary", Engine: "postgresql", Database: "app", Namespaces: []string{"public"},
		Variable: "AOCI_DB_PRIMARY_DSN", Enabled: true, ConnectSeconds: 10, QuerySeconds: 30,
	}
	require.NoError(t, f.server.Program.In(f.project.Root).Declare(t.Context(), declaration))
	assert.Equal(t, database.SourceNotConnected, f.refresh().State)
	assert.False(t, f.Abandoned(f.project))
}

func TestTheTeamsFiltersAndASecondSourceAreKept(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	declared := aoci.Declaration{
		ID: "my-db", Engine: "postgresql", Database: "old", Namespaces: []string{"public"},
		ExcludeTables: []string{`a,"b"`, "orders"}, Variable: "AOCI_DB_MY_DB_DSN",
	}
	require.NoError(t, f.server.Program.In(f.project.Root).Declare(t.Context(), declared))
	for id, tables := range map[string]int{"my-db": 1, "my_db": 2} {
		form := f.server.Form()
		form.Settings.ID = id
		source, err := f.Add(t.Context(), f.project, form)
		require.NoError(t, err)
		assert.Equal(t, tables, f.accept(source).Outcome.Tables, id)
	}
	f.fill()
	assert.Equal(t, 3, f.aociSays().DatabaseEntryCount)
	config, err := index.At(f.project.Root).Config()
	sources := config.Sources
	require.NoError(t, err)
	assert.NotEqual(t, sources[0].Variable, sources[1].Variable)
	assert.ElementsMatch(t, declared.ExcludeTables, append(sources[0].ExcludeTables, sources[1].ExcludeTables...))
	_, err = f.Impact(t.Context(), f.project, "users")
	requireFault(t, "db_table_ambiguous", err)
}

func TestImpactFollowsWrittenRelations(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	_, err := f.Impact(t.Context(), f.project, "users")
	requireFault(t, "db_not_indexed", err)
	f.accept(f.add())
	relations := map[string]string{f.server.Ref("users"): "code:src/b.go", f.server.Ref("orders"): "code:src/a.go," + f.server.Ref("users")}
	aocitest.FillWith(t, f.server.Program, f.project.Root, func(c aocitest.Candidate) string { return c.Entry("Sample table", relations[c.ObjectRef]) })
	gittest.Write(t, f.project.Root, "src/a.go", "package src // Edited.\n")
	f.server.Stop()

	impact, err := f.Impact(t.Context(), f.project, " Public.Users")
	require.NoError(t, err)
	assert.Equal(t, database.Impact{
		Ref: f.server.Ref("users"), Name: "public.users", Total: 2, Complete: true,
		Files:   []database.AffectedFile{{Path: "src/b.go", Distance: 1, Via: []string{}}, {Path: "src/a.go", Distance: 2, Via: []string{"public.orders"}, Stale: true}},
		Related: []database.Table{{Ref: f.server.Ref("orders"), Name: "public.orders", Change: database.Unchanged}},
	}, impact)
	page, err := f.Indexed(t.Context(), f.project, database.TableQuery{Filter: "ORD"})
	require.NoError(t, err)
	assert.Equal(t, impact.Related, page.Tables)
	_, err = f.Impact(t.Context(), f.project, "nothing")
	requireFault(t, "db_table_unknown", err)
}

func (f *fixture) growTo2000Tables() {
	var names []string
	for i := range 1998 {
		names = append(names, fmt.Sprintf("t%04d", i))
	}
	f.server.Create([]string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}, names...)
}

func TestTwoThousandTablesComeInPages(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	f.growTo2000Tables()
	source := f.add()
	assert.Equal(t, 2000, source.Outcome.New)
	assert.Len(t, source.Outcome.Review, 50)
	tables, _ := f.Verdict(f.project)
	assert.Len(t, tables, 2000)
	for query, want := range map[database.TableQuery][2]int{
		{}: {2000, database.MaxPage}, {Limit: 5000, Offset: -1}: {2000, database.MaxPage}, {Offset: 1990}: {2000, 10},
		{Offset: 9999}: {2000, 0}, {Filter: "T012", Limit: 3}: {10, 3},
	} {
		page, err := f.Tables(f.project, "primary", query)
		require.NoError(t, err)
		assert.Equal(t, want, [2]int{page.Total, len(page.Tables)}, query)
	}
	scratch, _ := os.ReadDir(f.store.Path(store.JobsFolder))
	assert.Empty(t, scratch, "the scratch folder is gone")
}

// The baseline is what a window would otherwise wait for: aoci reading the schema again.
func BenchmarkPageOf2000Tables(b *testing.B) {
	f := setUp(b, dbtest.Start, database.PostgreSQL)
	f.growTo2000Tables()
	began := time.Now()
	f.add()
	reading := time.Since(began)
	for b.Loop() {
		_, err := f.Tables(f.project, "primary", database.TableQuery{Offset: 1000})
		require.NoError(b, err)
	}
	b.ReportMetric(reading.Seconds(), "s/read")
	b.ReportMetric(reading.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "read/page")
}
