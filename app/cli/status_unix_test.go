//go:build unix

package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
)

func TestStatusEscapesControlCharactersInNames(t *testing.T) {
	program := aocitest.StandIn(t)
	m := traytest.New(t, program).WithAoci()
	root := aocitest.Indexed(t, program, "shop")
	m.Run("attach", root)
	gittest.Write(t, root, "a\x1b[2J\n  + b\u202e库.go", "package a\n")
	m.Run("check", root)
	assert.Contains(t, m.Run("status").Stdout, `+ a\x1b[2J\n  + b\u202e库.go`+"\n")
}
