package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestTheWindowsTypesAreCurrent(t *testing.T) {
	root := machinetest.Root()
	assert.Equal(t, generate(root), gittest.Read(t, root, output), "run: go run ./build generate")
}
