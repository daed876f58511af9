package database_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
)

func TestALeftOutTableStaysOutAndNothingElseIsAccepted(t *testing.T) {
	f := setUp(t, dbtest.Start, database.PostgreSQL)
	f.accept(f.add())
	leaveOut := func(table string) error {
		return f.LeaveOutTables(t.Context(), f.project, []string{f.server.Ref(table)})
	}
	requireFault(t, "leave_out_unknown", leaveOut("no_such_table"))

	f.server.AddColumn("users", "phone")
	requireFault(t, "db_snapshot_changed", leaveOut("orders"))
	f.accept(f.refresh())

	require.NoError(t, leaveOut("orders"))
	require.NoError(t, leaveOut("orders"), "a second time changes nothing")
	f.fill()
	assert.Equal(t, database.SourceAccepted, f.refresh().State)
	report := f.aociSays()
	assert.Equal(t, "aligned", report.Result)
	assert.Equal(t, 1, report.DatabaseEntryCount)
}
