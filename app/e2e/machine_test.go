package e2e

import (
	"bufio"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/aoci"
	"aocitray/backend/engine"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/store"
)

// machine is a scratch account with aoci-tray on it, and a release server that has aoci.
type machine struct {
	machinetest.Machine
	t        testing.TB
	exe      string
	aoci     aoci.Program
	releases *releasetest.Server
	store    *store.Store
}

var commandLine = machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")}

func newMachine(t testing.TB, program aoci.Program) *machine {
	m := &machine{t: t, Machine: machinetest.Isolate(t), aoci: program, exe: machinetest.Build(t, commandLine)}
	m.releases, m.store = releasetest.New(t, program.Version, program.Path), store.Open(m.DataDir)
	return m
}

func (m *machine) installed() *machine {
	m.must("install", "--version", m.aoci.Version)
	return m
}

func (m *machine) run(args ...string) proc.Result {
	m.t.Helper()
	result, err := proc.Run(m.t.Context(), proc.Spec{Path: m.exe, Args: args})
	require.NoError(m.t, err)
	return result
}

func (m *machine) must(args ...string) string {
	m.t.Helper()
	result := m.run(args...)
	require.Zero(m.t, result.Exit, "%s: %s%s", args, result.Stderr, result.Stdout)
	return string(result.Stdout)
}

func (m *machine) status() (status engine.Overview) {
	m.t.Helper()
	require.NoError(m.t, json.Unmarshal([]byte(m.must("status", "--json")), &status))
	return status
}

// waitFor waits until the stored status of the only project satisfies holds.
func (m *machine) waitFor(what string, holds func(engine.ProjectStatus) bool) {
	m.t.Helper()
	desktoptest.Wait(m.t, what, func() bool {
		status, _ := engine.New(m.store).Status()
		return len(status.Projects) == 1 && holds(status.Projects[0])
	})
}

// serve starts the resident without an icon, and returns the link that it prints.
func (m *machine) serve() (link string, address apiclient.Address) {
	m.t.Helper()
	printed, out, err := os.Pipe()
	require.NoError(m.t, err)
	cmd := proc.Command(m.exe, "serve")
	cmd.Stdout = out
	require.NoError(m.t, cmd.Start())
	require.NoError(m.t, out.Close())
	m.t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	var answer struct{ URL string }
	require.NoError(m.t, json.NewDecoder(bufio.NewReader(printed)).Decode(&answer))
	address, found := apiclient.Find(m.store)
	require.True(m.t, found)
	return answer.URL, address
}

// contents reads every file below dir.
func contents(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			files[name] = string(data)
		}
		return nil
	})
	return files
}

// A patch file as people keep them, which must come through everything byte for byte.
const ownPatch = "\ufeff# 我的设置\r\n- id: system-prompt   # keep\r\n  disabled: !!js \"false\"\r\n\r\n# the end"
