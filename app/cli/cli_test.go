package cli_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
)

func TestACommandSaysThatItSetADamagedFileAside(t *testing.T) {
	m := traytest.New(t, aocitest.StandIn(t))
	for _, name := range []string{"settings.json", "projects.json"} {
		gittest.Write(t, m.DataDir, name, `{"format": 1,}`)
		result := m.Run("status", "--json")
		assert.Contains(t, result.Stderr, name+".damaged-")
		assert.True(t, json.Valid([]byte(result.Stdout)))
	}
}
