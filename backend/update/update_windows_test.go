package update_test

import (
	"testing"

	"aocitray/backend/machinetest"
)

func TestRunningProgramsAreReplacedTwice(t *testing.T) {
	updateTwiceWhileRunning(t, machinetest.Prebuilt(t, "./backend/update/testdata/program", "updating.exe"))
}
