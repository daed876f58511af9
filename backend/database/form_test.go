package database

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
)

// Nothing in this file connects.
func stringFor(t *testing.T, form Form) string {
	t.Helper()
	c, err := form.connection(nil)
	require.NoError(t, err, form.Pasted)
	env, err := c.environment("V")
	require.NoError(t, err)
	text := strings.TrimPrefix(env[0], "V=")
	const forPools = "default_query_exec_mode=exec&"
	assert.Equal(t, c.Engine == PostgreSQL, strings.Contains(text, forPools), text)
	return strings.Replace(text, forPools, "", 1)
}

func TestPastedStringsAreReadAsPeopleCopyThem(t *testing.T) {
	const postgres, mysql = "postgres://u:p%40ss@db.invalid:5432/app?sslmode=verify-full", "u:p@ss@tcp(db.invalid:3306)/app?tls=true"
	for pasted, want := range map[string]string{
		"postgres://u:p%40ss@db.invalid/app":                                      postgres,
		"\ufeff \"postgresql://u:p@ss@db.invalid:5432/app\"\r\n":                  postgres,
		"postgresql+psycopg2://u:p@ss@db.invalid/app?sslmode=prefer&x=1":          postgres,
		"jdbc:postgresql://db.invalid:5432/app?user=u&password=p@ss":              postgres,
		"host = db.invalid  dbname=app\r\nuser=u password='p@ss'":                 postgres,
		"mysql://u:p%40ss@db.invalid/app?serverTimezone=UTC":                      mysql,
		"u:p@ss@tcp(db.invalid:3306)/app?parseTime=true":                          mysql,
		"postgres://u:a/b?c#100%@db.invalid/app?sslmode=require":                  "postgres://u:a%2Fb%3Fc%23100%25@db.invalid:5432/app?sslmode=require",
		`host=db.invalid dbname=app user=u password='it\'s a \\' sslmode=disable`: "postgres://u:it%27s%20a%20%5C@db.invalid:5432/app?sslmode=disable",
		"postgres://u:p@[::1]/app":                                                "postgres://u:p@[::1]:5432/app?sslmode=prefer",
		"postgres://u:p@localhost.invalid/app":                                    "postgres://u:p@localhost.invalid:5432/app?sslmode=verify-full",
		"host=/run/postgresql dbname=app user=u":                                  "postgres://u:@/app?host=%2Frun%2Fpostgresql&port=5432&sslmode=prefer",
		"mysql://u:p@LOCALHOST/app":                                               "u:p@tcp(LOCALHOST:3306)/app?tls=preferred",
		"opengauss://u:p@localhost/app":                                           "postgres://u:p@127.0.0.1:5432/app?sslmode=disable",
		"opengauss://u:p@db.invalid/app":                                          "postgres://u:p@db.invalid:5432/app?sslmode=verify-full",
	} {
		assert.Equal(t, want, stringFor(t, Form{Pasted: pasted}), pasted)
	}
}

func TestStringsFromConsolesAndFrameworksDecideTheKind(t *testing.T) {
	for want, forms := range map[string][]string{
		"postgres://u:p%40ss@db.invalid:5432/app?sslmode=verify-full": {
			`psql 'postgres://u:p%40ss@db.invalid/app'`,
			`$ psql "host=db.invalid dbname=app user=u password=p@ss"`,
			"PGPASSWORD='p@ss' psql -h db.invalid \\\r\n  -p 5432 -U u -W app",
			`PGPASSWORD=p@ss psql --host=db.invalid --username u --no-password --dbname=app`,
			`Host=db.invalid;Port=5432;Database=app;Username=u;Password=p@ss`,
			`"DefaultConnection": "Server=db.invalid; Port=5432; Database=app; User Id=u; Password='p@ss'; Ssl Mode=VerifyFull;",`,
			`pgsql:host=db.invalid;dbname=app;user=u;password=p@ss`,
			`export DATABASE_URL="postgresql://u:p@ss@db.invalid/app?pgbouncer=true"`,
			`spring.datasource.url=jdbc:postgresql://db.invalid/app?user=u&password=p@ss`,
			`“postgres://u:p@ss@db.invalid/app”`,
			`POSTGRES_HOST=db.invalid POSTGRES_DB=app POSTGRES_USER=u POSTGRES_PASSWORD="p@ss"`,
			`PGPASSWORD=p@ss psql \ -h db.invalid \ -U u app`,
			"PGHOST='db.invalid'\r\nPGDATABASE='app'\r\nPGUSER='u'\r\nPGPASSWORD='p@ss'\r\n",
		},
		"u:p@ss@tcp(db.invalid:3306)/app?tls=true": {
			`mysql://u:p@ss@db.invalid/app`,
			`url: mysql+pymysql://u:p@ss@db.invalid/app`,
			`mysql -h db.invalid -P 3306 -uu -p'p@ss' app`,
			`mysql --user u --password=p@ss --host db.invalid --ssl-mode=VERIFY_IDENTITY -D app`,
			`Server=db.invalid;Port=3306;Database=app;Uid=u;Pwd=p@ss;`,
			"DB_CONNECTION=mysql\nDB_HOST=db.invalid\n# ours\nDB_DATABASE=app\nDB_USERNAME=u\nDB_PASSWORD=p@ss",
			"MYSQL_HOST=db.invalid\n# MYSQL_HOST=old.invalid\nDB_NAME=app\nDB_USER=u\nDB_PASS=p@ss # export DB_PASS=old",
		},
		"postgres://u:a;%22b@db.invalid:5432/app?sslmode=verify-full": {
			`Host=db.invalid:5432;Database=app;Username=u;Password="a;""b"`,
			`host=db.invalid dbname=app user=u password=a;"b`,
		},
	} {
		for _, pasted := range forms {
			for _, kind := range []ServerKind{PostgreSQL, MySQL} {
				assert.Equal(t, want, stringFor(t, Form{Settings: Description{Engine: kind}, Pasted: pasted}), pasted)
			}
		}
	}
	undecided := Form{Settings: Description{Engine: MySQL}, Password: "p", Pasted: "Server=db.invalid;Database=app;Uid=u"}
	assert.Equal(t, "u:p@tcp(db.invalid:3306)/app?tls=true", stringFor(t, undecided))
}

func TestAnEmptyHostIsThisComputer(t *testing.T) {
	assert.Equal(t, "u:@tcp(localhost:3306)/app?tls=preferred", stringFor(t, Form{Settings: Description{Engine: MySQL, Database: "app", User: "u"}}))
}

func TestAVariablesStringIsFitForAPool(t *testing.T) {
	for given, want := range map[string]string{
		"postgres://h/app":                   "postgres://h/app?default_query_exec_mode=exec",
		"postgresql://h/app?sslmode=disable": "postgresql://h/app?sslmode=disable&default_query_exec_mode=exec",
		"host=h":                             "host=h default_query_exec_mode=exec",
		"host=h default_query_exec_mode=x":   "host=h default_query_exec_mode=x",
	} {
		assert.Equal(t, want, withoutNamedStatements(given))
	}
}

func TestAnyPasswordSurvivesTheConnectionString(t *testing.T) {
	pieces := strings.Split("@ : / ? # % %41 + & = ' \" \\ ( ) @tcp( )/ :// ?user= 密 \t \n a", " ")
	pieces = append(pieces, " ")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		form := Form{Settings: Description{Engine: []ServerKind{PostgreSQL, MySQL}[random.IntN(2)], Database: "a/b 库", Host: "127.0.0.1", User: "u@x"}}
		for range random.IntN(8) {
			form.Password += pieces[random.IntN(len(pieces))]
		}
		read, err := parse(stringFor(t, form))
		require.NoError(t, err)
		require.Equal(t, []string{"u@x", form.Password, "127.0.0.1", "a/b 库"}, []string{read.User, read.Password, read.Host, read.Database})
	}
}

func TestBadFormsNameTheFieldAndQuoteNothing(t *testing.T) {
	const misplaced = "postgres://u:hunter2@h/app"
	for code, edits := range map[string][]func(*Form){
		"db_id_invalid":        {func(f *Form) { f.Settings.ID = "../x" }, func(f *Form) { f.Settings.ID = misplaced }},
		"db_engine_unknown":    {func(f *Form) { f.Settings.Engine = "oracle" }},
		"db_name_invalid":      {func(f *Form) { f.Settings.Database = misplaced }, func(f *Form) { f.Settings.Namespaces = []string{"a\nb"} }},
		"db_mysql_namespace":   {func(f *Form) { f.Settings.Engine, f.Settings.Namespaces = MySQL, []string{"public"} }},
		"db_variable_invalid":  {func(f *Form) { f.Settings.Variable = misplaced }},
		"db_address_invalid":   {func(f *Form) { f.Settings.Host = misplaced }, func(f *Form) { f.Settings.Host = "a,b" }, func(f *Form) { f.Settings.Port = 70000 }},
		"db_user_invalid":      {func(f *Form) { f.Settings.User = " " }},
		"db_password_invalid":  {func(f *Form) { f.Password = "a\x00" }, func(f *Form) { f.Password = strings.Repeat("x", maxPassword+1) }},
		"db_opengauss_tls":     {func(f *Form) { f.Settings.Engine, f.Settings.TLS = OpenGauss, TLSOff }},
		"db_authority_missing": {func(f *Form) { f.Settings.Authority = "absent.pem" }},
		"db_string_invalid":    {func(f *Form) { f.Pasted = "hunter2" }, func(f *Form) { f.Pasted = misplaced + "?application_name=me@other.invalid" }, func(f *Form) { f.Pasted = misplaced + strings.Repeat("x", MaxPasted) }},
		"db_string_disagrees":  {func(f *Form) { f.Pasted = misplaced + "2" }},
	} {
		for _, edit := range edits {
			form := Form{Password: "hunter2", Settings: Description{Engine: PostgreSQL, Database: "app", Host: "db.invalid", User: "u"}}
			edit(&form)
			_, err := form.connection(nil)
			require.Equal(t, code, fault.Code(err))
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestGrantsQuoteNames(t *testing.T) {
	assert.Equal(t, "GRANT REFERENCES ON `my\\_a``pp`.* TO `u`@`%`;\n", Grants(Description{Engine: MySQL, Database: "my_a`pp", User: "u"}))
	assert.Contains(t, Grants(Description{Engine: PostgreSQL, User: `a"b`, Namespaces: []string{"Sales"}}), `GRANT USAGE ON SCHEMA "Sales" TO "a""b";`)
}
