package main

import "aocitray/backend/update"

// A crash in mid-update can leave the resident missing, and the window is then what brings it back.
// If that fails, the window goes on to say that the resident cannot be started.
func init() { _ = update.Recover() }
