package database

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
