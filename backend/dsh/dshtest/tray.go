package dshtest

import (
	"testing"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest/traytest"
)

// Tray is a scratch machine with DSH, aoci and our built program, for DSH to start.
type Tray = *traytest.Machine

// NewTray skips the test if DSH is not installed.
func NewTray(t testing.TB) Tray {
	t.Helper()
	Need(t)
	return traytest.New(t, aocitest.Program(t)).WithAoci()
}
