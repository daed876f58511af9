package database_test

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

func (f *fixture) items() []store.Change {
	changes, err := f.store.Changes.Read()
	require.NoError(f.t, err)
	return changes.OfKind(store.ChangeSecret)
}

func (f *fixture) postgresURL() string {
	return fmt.Sprintf("postgres://%s@127.0.0.1:%d/app", url.UserPassword(dbtest.User, dbtest.Password), f.server.Port)
}

func TestTestTellsFailuresApart(t *testing.T) {
	withEachEngine(t, func(t *testing.T, f *fixture) {
		try := func(edit func(*database.Form)) error {
			form := f.server.Form()
			edit(&form)
			_, err := f.Test(t.Context(), f.project, form)
			return err
		}
		contact, err := f.Test(t.Context(), f.project, f.server.Form())
		require.NoError(t, err)
		assert.Equal(t, 2, contact.Tables)
		requireFault(t, "db_unreachable", try(func(form *database.Form) { form.Settings.Port = dbtest.ClosedPort(t) }))
		requireFault(t, "db_login_failed", try(func(form *database.Form) { form.Password += "x" }))
		otherDatabase := "db_refused"
		if f.server.Engine == database.MySQL {
			otherDatabase = "db_no_tables"
		}
		requireFault(t, otherDatabase, try(func(form *database.Form) { form.Settings.Database = "other" }))
		verify := func(form *database.Form) { form.Settings.TLS = database.TLSVerify }
		switch {
		case dbtest.Real():
			requireFault(t, "db_tls_failed", try(verify))
			require.NoError(t, try(func(form *database.Form) { form.Settings.Authority = f.server.Authority }))
			require.NoError(t, try(func(form *database.Form) { form.Settings.TLS = database.TLSEncrypt }))
			require.NoError(t, try(func(form *database.Form) { form.Settings.TLS = database.TLSOff }))
		case f.server.Engine == database.PostgreSQL:
			requireFault(t, "db_tls_absent", try(verify))
		}
		f.server.Revoke()
		requireFault(t, "db_no_tables", try(func(*database.Form) {}))
		_, err = f.Add(t.Context(), f.project, f.server.Form())
		requireFault(t, "db_no_tables", err)
		assert.False(t, f.HasSources(f.project))
		assert.Empty(t, f.items())
	})
}

func TestOnlyCommandsThatConnectGetTheSecret(t *testing.T) {
	f := setUp(t, dbtest.StandIn, database.PostgreSQL)
	log := aocitest.LogCalls(t)
	require.NoError(t, f.Refresh(t.Context(), f.project))
	assert.Empty(t, log.Calls(""), "a project without a database starts nothing")
	f.index()
	_, err := f.Impact(t.Context(), f.project, "users")
	require.NoError(t, err)
	var given []string
	for _, call := range log.Calls("") {
		assert.NotContains(t, strings.Join(call.Args, " "), dbtest.Marker)
		if slices.Contains(call.Variables, "AOCI_DB_PRIMARY_DSN") {
			given = append(given, call.Step)
		}
	}
	assert.Equal(t, []string{"database verify", "database verify", "database snapshot"}, given)
	assert.NotContains(t, fmt.Sprintf("%v %+v", f.server.Form(), f.server.Form()), dbtest.Marker)
}

func TestARepositoryCannotRedirectTheSecret(t *testing.T) {
	f := setUp(t, dbtest.StandIn, database.PostgreSQL)
	f.index()
	config := gittest.Read(t, f.project.Root, aoci.ConfigFile)
	log := aocitest.LogCalls(t)
	for _, edit := range [][3]string{
		{`"postgresql"`, `"mysql"`, "db_source_changed"},
		{`"app"`, `"other"`, "db_source_changed"},
		{"AOCI_DB_PRIMARY_DSN", "HTTPS_PROXY", "db_variable_unsafe"},
		{"{", "<<<<<<<", "db_records_damaged"},
	} {
		gittest.Write(t, f.project.Root, aoci.ConfigFile, strings.ReplaceAll(config, edit[0], edit[1]))
		f.requireProblem(edit[2])
	}
	f.project = store.Project{Slug: "other", Root: gittest.New(t, "other", map[string]string{aoci.ConfigFile: "\ufeff" + config})}
	f.requireProblem("db_not_connected")
	assert.Empty(t, log.Calls(""))
}

func TestWithoutAKeyringOnlyAVariableWorks(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	keyring.MockInitWithError(errors.New("no bus"))
	_, err := f.Add(t.Context(), f.project, f.server.Form())
	requireFault(t, "db_no_keyring", err)

	form := database.Form{Settings: database.Description{Engine: database.PostgreSQL, Database: "app", Variable: "SHOP_CONNECTION"}}
	_, err = f.Add(t.Context(), f.project, form)
	requireFault(t, "db_variable_unset", err)
	t.Setenv("SHOP_CONNECTION", f.postgresURL())
	source, err := f.Add(t.Context(), f.project, form)
	require.NoError(t, err)
	assert.Equal(t, database.SourceAccepted, f.accept(source).State)
	assert.Contains(t, gittest.Read(t, f.project.Root, aoci.ConfigFile), `"SHOP_CONNECTION"`)
	f.server.Stop()
	f.requireProblem("db_unreachable")
	assert.Empty(t, dbtest.FilesWithPassword(t, f.store.Dir, f.project.Root))
	require.NoError(t, f.ForgetSecrets(""))
}

func TestRemovingDeletesTheSecretAndKeepsTheIndex(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	source, err := f.Add(t.Context(), f.project, database.Form{Pasted: f.postgresURL()})
	require.NoError(t, err)
	item := f.items()[0]
	remove := func(wantDeclared bool) {
		_, err := keyring.Get("AOCI Tray", item.Target)
		require.NoError(t, err)
		require.NoError(t, f.Remove(t.Context(), f.project, source.Settings.ID))
		assert.Equal(t, wantDeclared, f.HasSources(f.project))
		_, err = keyring.Get("AOCI Tray", item.Target)
		assert.ErrorIs(t, err, keyring.ErrNotFound)
		assert.Empty(t, f.items())
	}
	remove(false)
	requireFault(t, "db_source_unknown", f.Remove(t.Context(), f.project, "primary"))

	f.index()
	remove(true)
	assert.Equal(t, database.SourceDisconnected, f.refresh().State)
	_, problems := f.Verdict(f.project)
	assert.Empty(t, problems)
	assert.Equal(t, "aligned", f.aociSays().Result)
}

func TestForgetSecretsTakesOneProjectOrAll(t *testing.T) {
	f := setUp(t, dbtest.StandIn, database.PostgreSQL)
	for _, slug := range []string{"a", "b", "c"} {
		f.project.Slug = slug
		f.add()
	}
	items := f.items()
	require.NoError(t, f.ForgetSecrets("a"))
	assert.Equal(t, items[1:], f.items())
	assert.Equal(t, database.SourceNeedsReview, f.refresh().State)

	require.NoError(t, keyring.Delete("AOCI Tray", items[2].Target))
	assert.Equal(t, "db_secret_missing", f.refresh().Outcome.Problem.Code)

	require.NoError(t, f.ForgetSecrets(""))
	_, err := keyring.Get("AOCI Tray", items[1].Target)
	assert.ErrorIs(t, err, keyring.ErrNotFound)
	assert.Empty(t, f.items())
	assert.False(t, f.HasSources(f.project))
	assert.NoDirExists(t, filepath.Join(f.store.Dir, "databases"))
}
