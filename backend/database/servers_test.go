package database_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/git/gittest"
)

func needRealServers(t *testing.T) {
	if !dbtest.Real() {
		t.Skip("needs real servers and the real aoci")
	}
}

func TestAServerThatDemandsTLSIsIndexedAndChecked(t *testing.T) {
	needRealServers(t)
	withEachEngine(t, func(t *testing.T, f *fixture) {
		f.server.DemandTLS()
		paste := func(host, query string) (database.Source, error) {
			account := url.UserPassword(dbtest.User, dbtest.Password)
			pasted := fmt.Sprintf("%s://%s@%s:%d/app?%s", f.server.Engine, account, host, f.server.Port, query)
			return f.Add(t.Context(), f.project, database.Form{Pasted: pasted})
		}
		verified := "sslmode=verify-full&sslrootcert=" + url.QueryEscape(f.server.Authority)

		_, err := paste("127.0.0.1", "sslmode=disable")
		requireFault(t, "db_tls_demanded", err)
		_, err = paste("127.0.0.1", "sslmode=verify-full")
		requireFault(t, "db_tls_failed", err)
		_, err = paste("localhost", verified) // The certificate has the address, but not this name.
		requireFault(t, "db_tls_failed", err)
		_, err = paste("127.0.0.1", "sslmode=require")
		require.NoError(t, err)

		source, err := paste("127.0.0.1", verified)
		require.NoError(t, err)
		f.accept(source)
		f.fill()
		assert.Equal(t, 2, f.aociSays().DatabaseEntryCount)
		f.server.AddColumn("users", "phone")
		assert.Equal(t, []string{f.server.Namespace() + ".users"}, f.refresh().Outcome.Review)
	})
}

func TestAPoolGivesTheSameTablesEachTime(t *testing.T) {
	needRealServers(t)
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	direct := f.add()
	f.server.BehindPool()
	f.accept(f.add())
	assert.Equal(t, direct.Outcome.Snapshot, f.refresh().Outcome.Snapshot)

	t.Setenv("AOCI_DB_PRIMARY_DSN", f.postgresURL())
	form := f.server.Form()
	form.Settings.Variable = "AOCI_DB_PRIMARY_DSN"
	_, err := f.Add(t.Context(), f.project, form)
	require.NoError(t, err)
	assert.Equal(t, database.SourceAccepted, f.refresh().State)
}

func TestTablesThatAociCannotTakeAreNamedAndTheRestIndexed(t *testing.T) {
	withEachEngine(t, func(t *testing.T, f *fixture) {
		f.server.Create([]string{"id"}, "订单明细", "2024_sales", "Users")
		f.server.Grant()
		source := f.add()
		assert.Equal(t, []string{"2024_sales", "Users", "订单明细"}, source.Outcome.LeftOut)
		assert.Equal(t, 2, source.Outcome.Tables)
		f.accept(source)
		f.fill()
		assert.Equal(t, "aligned", f.aociSays().Result)
		assert.Equal(t, 2, f.aociSays().DatabaseEntryCount)
		assert.Equal(t, database.SourceAccepted, f.refresh().State)

		f.server.Create([]string{"id"}, "order items")
		f.server.Grant()
		later := f.refresh()
		assert.Equal(t, database.SourceNeedsReview, later.State)
		assert.Equal(t, []string{"2024_sales", "order items", "订单明细"}, later.Outcome.LeftOut)
		f.accept(later)
		assert.Equal(t, "aligned", f.aociSays().Result)
	})
}

func TestADatabaseWithNoUsableNameSaysSo(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	f.server.Drop("users")
	f.server.Drop("orders")
	f.server.Create([]string{"id"}, "订单明细")
	f.server.Grant()
	_, err := f.Add(t.Context(), f.project, f.server.Form())
	requireFault(t, "db_names_unusable", err)
	assert.ErrorContains(t, err, "订单明细")
}

func TestASourceOfALaterKindIsListedAndNeverReplaced(t *testing.T) {
	f := setUp(t, dbtest.StandIn, database.PostgreSQL)
	gittest.Write(t, f.project.Root, aoci.ConfigFile,
		`{"database_sources": [{"source_id": "primary", "engine": "sqlite", "path": "app.db", "namespaces": ["main"], "enabled": true}]}`)
	f.requireProblem("db_engine_foreign")
	_, err := f.Add(t.Context(), f.project, f.server.Form())
	requireFault(t, "db_engine_foreign", err)

	require.NoError(t, f.Remove(t.Context(), f.project, "primary"))
	assert.Equal(t, database.SourceDisconnected, f.refresh().State)
	assert.True(t, f.Abandoned(f.project))
}

func TestTablesThatAnotherSourceHoldsUpDoNotPassForWaiting(t *testing.T) {
	needRealServers(t)
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	unread := aoci.Declaration{ID: "other", Engine: "postgresql", Database: "other", Variable: "AOCI_DB_OTHER_DSN"}
	require.NoError(t, f.server.Program.In(f.project.Root).Declare(t.Context(), unread))
	_, err := f.Accept(t.Context(), f.project, "primary", f.add().Outcome.Snapshot)
	requireFault(t, "db_join_needs_all", err)
}

func TestAnEmptyDefaultIsShown(t *testing.T) {
	needRealServers(t)
	f := setUp(t, dbtest.Start, database.MySQL)
	f.server.Create([]string{"code char(2) DEFAULT '', note"}, "codes")
	f.add()
	page, err := f.Tables(f.project, "primary", database.TableQuery{Filter: "codes"})
	require.NoError(t, err)
	assert.Equal(t, "char(2) DEFAULT ''", page.Tables[0].Columns[0].Now)
}
