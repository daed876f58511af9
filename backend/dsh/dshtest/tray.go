package dshtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// Tray is a scratch machine with DSH, aoci and our built program, for DSH to start.
type Tray struct {
	machinetest.Machine
	Program string
	Aoci    aoci.Program
	Store   *store.Store

	t testing.TB
}

// NewTray isolates the test and installs aocitest.Program.
func NewTray(t testing.TB) Tray {
	t.Helper()
	Need(t)
	program := machinetest.Build(t, machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")})
	tray := Tray{Program: program, Aoci: aocitest.Program(t), Machine: machinetest.Isolate(t), t: t}
	tray.Store = store.Open(tray.DataDir)
	tray.must("install", "--use", tray.Aoci.Path)
	return tray
}

// Run runs one of our commands.
func (tray Tray) Run(args ...string) Result {
	tray.t.Helper()
	result, err := proc.Run(tray.t.Context(), proc.Spec{Path: tray.Program, Args: args})
	require.NoError(tray.t, err)
	return Result{Stdout: string(result.Stdout), Stderr: string(result.Stderr), Exit: result.Exit}
}

func (tray Tray) must(args ...string) {
	tray.t.Helper()
	result := tray.Run(args...)
	require.Zero(tray.t, result.Exit, result.Stdout+result.Stderr)
}

// Attach attaches a repository, which writes DSH's rows.
func (tray Tray) Attach(root string, flags ...string) store.Project {
	tray.t.Helper()
	tray.must(append([]string{"attach", root}, flags...)...)
	project, err := tray.Store.Project(root)
	require.NoError(tray.t, err)
	return project
}
