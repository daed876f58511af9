package database_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/crashpoint/crashtest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// drive adds, accepts and removes the source in another process, and returns that one's stderr.
func (f *fixture) drive(driver, crash string) string {
	given, err := json.Marshal(map[string]any{"Program": f.server.Program, "Project": f.project, "Form": f.server.Form()})
	require.NoError(f.t, err)
	result, err := proc.Run(f.t.Context(), proc.Spec{Path: driver, Env: []string{crash, "TEST_GIVEN=" + string(given)}})
	require.NoError(f.t, err)
	return string(result.Stderr)
}

func (f *fixture) secretsOnRecord() []store.Change {
	changes, err := f.store.Changes.Read()
	require.NoError(f.t, err)
	return changes.OfKind(store.ChangeSecret)
}

func TestAKillBetweenStepsLeavesAWayOn(t *testing.T) {
	driver := machinetest.Build(t, machinetest.Program{Package: "./backend/database/testdata/driver", Name: self.Exe("database-driver"), Tags: "crashpoints"})
	acceptAgain := func(t *testing.T, f *fixture) {
		source := f.refresh()
		require.Equal(t, database.SourceNeedsReview, source.State)
		assert.Equal(t, database.SourceAccepted, f.accept(source).State)
	}
	cases := []struct {
		point string
		// added gives this process's keyring the password that the killed one had kept.
		added bool
		goOn  func(*testing.T, *fixture)
	}{
		{"secret kept", false, func(t *testing.T, f *fixture) {
			require.Len(t, f.secretsOnRecord(), 1)
			requireFault(t, "db_source_unknown", f.Remove(t.Context(), f.project, "primary"))
			assert.Empty(t, f.secretsOnRecord())
		}},
		{"declared", true, acceptAgain},
		{"evidence saved", true, acceptAgain},
		{"accepted", true, func(t *testing.T, f *fixture) {
			assert.Equal(t, database.SourceAccepted, f.refresh().State)
			config, err := index.At(f.project.Root).Config()
			declared := config.Sources
			require.NoError(t, err)
			declared[0].Database = "another"
			require.NoError(t, f.server.Program.In(f.project.Root).Declare(t.Context(), declared[0]))
			f.requireProblem("db_source_changed")
		}},
		{"secret deleted", false, func(t *testing.T, f *fixture) {
			f.requireProblem("db_secret_missing")
			require.NoError(t, f.Remove(t.Context(), f.project, "primary"))
			assert.Equal(t, database.SourceDisconnected, f.refresh().State)
		}},
	}
	prepare := func(t *testing.T, added bool) *fixture {
		f := setUp(t, dbtest.StandIn, database.PostgreSQL)
		if added {
			f.add()
		}
		return f
	}
	moments := map[bool]string{}
	for _, added := range []bool{false, true} {
		moments[added] = prepare(t, added).drive(driver, crashtest.Count)
	}
	for _, c := range cases {
		t.Run(c.point, func(t *testing.T) {
			moment := regexp.MustCompile(`crashpoint (\d+) database ` + c.point).FindStringSubmatch(moments[c.added])
			require.NotNil(t, moment, moments[c.added])
			f := prepare(t, c.added)
			require.Contains(t, f.drive(driver, "AOCI_TRAY_CRASH=kill:"+moment[1]), moment[0])
			assert.Empty(t, dbtest.FilesWithPassword(t, f.store.Dir, f.project.Root))
			c.goOn(t, f)
		})
	}
}
