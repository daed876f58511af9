package database

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
)

func TestAStringThatNamesARootCertificateIsNotWeakened(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://me:pw@db.test/app?sslmode=require&sslrootcert=ca.pem": "sslmode=verify-full&sslrootcert=ca.pem",
		"host=db.test sslrootcert=ca.pem sslmode=require":                 "sslmode=verify-full&sslrootcert=ca.pem",
		"postgres://me:pw@db.test/app?sslmode=require":                    "sslmode=require",
	} {
		c, err := parse(text)
		require.NoError(t, err)
		assert.Contains(t, c.postgresString(), want)
	}
}

func TestWhatIsCopiedAlongWithAStringNeverNamesTheHost(t *testing.T) {
	for _, text := range []string{
		"DATABASE_URL=postgres://me:pw@db.test/app\nREDIS_URL=redis://:other@cache.test/0",
		"postgres://me:pw@db.test/app # ask ann@mail.test",
		"url: jdbc:mysql://db.test:3306/app username: me password: p@ss",
	} {
		_, err := parse(text)
		assert.Equal(t, "db_string_invalid", fault.Code(err), text)
	}
	for _, text := range []string{
		"DB_HOST=db.test\r\nDB_DATABASE=app\r\n# was: DB_HOST=old.test",
		"DB_HOST = db.test\nDB_DATABASE=app",
		"mysql -h db.test ^\r\n  -u me app",
		"psql -h db.test ` -U me app",
	} {
		c, err := parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, []string{"db.test", "app"}, []string{c.Host, c.Database}, text)
	}
}
