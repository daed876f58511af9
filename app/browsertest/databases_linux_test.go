package browsertest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
)

func TestADatabaseIsAddedReviewedAndTraced(t *testing.T) {
	m := newMachine(t)
	desktoptest.StartBus(t).StartKeyring()
	m.command("install")
	root := m.attached("shop", gittest.Sample())
	small, large := dbtest.StandIn(t, database.PostgreSQL), dbtest.StandIn(t, database.PostgreSQL)
	for i := range 1998 {
		large.Create([]string{"id"}, fmt.Sprintf("table_%04d", i))
	}
	small.Create([]string{"id"}, "订单明细")
	facts := map[string]any{"small": small.Form(), "large": large.Form()}

	m.drive("database-add", facts)
	aocitest.Fill(t, m.Aoci, root)
	small.AddColumn("orders", "coupon")
	m.command("db", "check", root)
	_, status := m.Project(root)
	assert.Equal(t, state.NeedsReview, status.State)
	m.drive("database-change", facts)

	aocitest.Fill(t, m.Aoci, root)
	gittest.Commit(t, root, "Add tables")
	clone := filepath.Join(t.TempDir(), "clone")
	gittest.Git(t, root, "clone", "--quiet", ".", clone)
	m.command("attach", clone)
	small.AddColumn("orders", "refunded")
	m.drive("database-clone", facts)
}
