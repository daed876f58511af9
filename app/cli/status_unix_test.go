//go:build unix

package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
)

func TestCommandsEscapeControlCharactersInNames(t *testing.T) {
	program := aocitest.StandIn(t)
	m := traytest.New(t, program).WithAoci()
	root := aocitest.Indexed(t, program, "shop")
	m.Run("attach", root)
	gittest.Write(t, root, "a\x1b[2J\n  + b\u202e库.go", "package a\n")
	m.Run("check", root)
	for _, command := range [][]string{{"status"}, {"search", "--repo", root, "--", "库"}, {"update-index", root}} {
		printed := m.Run(command...).Stdout
		assert.Contains(t, printed, `a\x1b[2J\n  + b\u202e库.go`, command)
		assert.NotContains(t, printed, "\n  + b", command)
	}
}
