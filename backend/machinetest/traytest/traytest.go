// Package traytest gives a test a scratch account with aoci-tray on it, and runs its commands
// as a person would. Every test that starts the built program goes through it.
//
//	m := traytest.New(t, aocitest.Program(t)).WithAoci()
//	shop := m.Attach(aocitest.Indexed(t, m.Aoci, "shop"))
//	assert.Contains(t, m.In(shop.Root).Must("status"), "shop")
package traytest

import (
	"encoding/json"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Recipe says how to build aoci-tray. Tests that use it as it is share one build.
func Recipe() machinetest.Program {
	return machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")}
}

// Machine is a scratch account with aoci-tray.
type Machine struct {
	machinetest.Machine
	T testing.TB
	// Program is the aoci-tray that commands run. A test may put another build in its place.
	Program string
	// Aoci is the aoci that WithAoci installs and WithReleases offers.
	Aoci  aoci.Program
	Store *store.Store
	// Releases is nil until WithReleases.
	Releases *releasetest.Server

	dir, stdin string
}

// New isolates the test. Nothing is installed or attached yet.
func New(t testing.TB, program aoci.Program) *Machine {
	t.Helper()
	account := machinetest.Isolate(t)
	return &Machine{
		Machine: account, T: t, Aoci: program,
		Program: machinetest.Build(t, Recipe()),
		Store:   store.Open(account.DataDir),
	}
}

// WithAoci has aoci-tray use the machine's aoci where it lies, which is quicker than a download.
func (m *Machine) WithAoci() *Machine {
	m.T.Helper()
	m.Must("install", "--use", m.Aoci.Path)
	return m
}

// WithReleases starts a release server on loopback that offers the machine's aoci.
func (m *Machine) WithReleases() *Machine {
	m.Releases = releasetest.New(m.T, m.Aoci.Version, m.Aoci.Path)
	return m
}

// In returns the same machine, for commands that run in a folder.
func (m *Machine) In(dir string) *Machine {
	there := *m
	there.dir = dir
	return &there
}

// Typing returns the same machine, for commands that get this on their input.
func (m *Machine) Typing(stdin string) *Machine {
	typing := *m
	typing.stdin = stdin
	return &typing
}

// Result is what a command left.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs a command, whatever its exit status.
func (m *Machine) Run(args ...string) Result {
	m.T.Helper()
	result, err := proc.Run(m.T.Context(), proc.Spec{Path: m.Program, Args: args, Dir: m.dir, Stdin: []byte(m.stdin)})
	require.NoError(m.T, err)
	return Result{Stdout: string(result.Stdout), Stderr: string(result.Stderr), Exit: result.Exit}
}

// Exits runs a command that must end with that status.
func (m *Machine) Exits(status int, args ...string) Result {
	m.T.Helper()
	result := m.Run(args...)
	require.Equal(m.T, status, result.Exit, "%s: %s%s", args, result.Stderr, result.Stdout)
	return result
}

// Must runs a command that must succeed, and returns what it printed.
func (m *Machine) Must(args ...string) string {
	m.T.Helper()
	return m.Exits(0, args...).Stdout
}

// JSON runs a command with --json, which must end with that status, and returns its document.
func JSON[Document any](m *Machine, status int, args ...string) (document Document) {
	m.T.Helper()
	printed := m.Exits(status, slices.Concat(args, []string{"--json"})...).Stdout
	require.NoError(m.T, json.Unmarshal([]byte(printed), &document), printed)
	return document
}

// Attach attaches a repository, which also writes DSH's rows.
func (m *Machine) Attach(root string, flags ...string) store.Project {
	m.T.Helper()
	m.Must(slices.Concat([]string{"attach", root}, flags)...)
	project, _ := m.Project(root)
	return project
}

// Project returns what is stored about an attached project, which is named by its slug or its folder.
func (m *Machine) Project(name string) (store.Project, state.Status) {
	m.T.Helper()
	project, err := m.Store.Project(name)
	require.NoError(m.T, err)
	states, err := m.Store.States.Read()
	require.NoError(m.T, err)
	return project, states.Of(project.Slug)
}

// Settings returns the stored settings.
func (m *Machine) Settings() store.Settings {
	m.T.Helper()
	settings, err := m.Store.Settings.Read()
	require.NoError(m.T, err)
	return settings
}

// Serve starts the resident without an icon, and returns the link to its page.
// The resident runs until stop is called or the test ends.
func (m *Machine) Serve() (link string, stop func()) {
	m.T.Helper()
	cmd := proc.Command(m.Program, "serve")
	printed, err := cmd.StdoutPipe()
	require.NoError(m.T, err)
	require.NoError(m.T, cmd.Start())
	stop = sync.OnceFunc(func() {
		// Not through Run, because the test's context has ended by the time of its clean-up.
		if proc.Command(m.Program, "quit").Run() != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait()
	})
	m.T.Cleanup(stop)
	var answer struct{ URL string }
	require.NoError(m.T, json.NewDecoder(printed).Decode(&answer))
	return answer.URL, stop
}
