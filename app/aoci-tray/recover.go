package main

import (
	"fmt"
	"os"

	"aocitray/backend/update"
)

// An update that a crash cut short is settled before anything else runs. If it cannot be, this program still works.
func init() {
	if err := update.Recover(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}
