package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// built is the real program on a scratch account that has aoci.
type built struct {
	t     testing.TB
	exe   string
	aoci  aoci.Program
	store *store.Store
}

func build(t testing.TB, program aoci.Program) *built {
	b := &built{t: t, aoci: program, store: store.Open(machinetest.Isolate(t).DataDir)}
	b.exe = machinetest.Build(t, machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")})
	_, err := release.New(b.store).Use(t.Context(), program.Path)
	require.NoError(t, err)
	return b
}

func (b *built) run(dir, stdin string, args ...string) proc.Result {
	result, err := proc.Run(b.t.Context(), proc.Spec{Path: b.exe, Args: args, Dir: dir, Stdin: []byte(stdin)})
	require.NoError(b.t, err)
	return result
}

func (b *built) must(dir, stdin string, args ...string) string {
	b.t.Helper()
	result := b.run(dir, stdin, args...)
	require.Zero(b.t, result.Exit, "%s: %s%s", args, result.Stderr, result.Stdout)
	return string(result.Stdout)
}

// call makes one call from a shell that stands in dir.
func (b *built) call(dir, tool string, arguments map[string]any) string {
	b.t.Helper()
	text, _ := json.Marshal(arguments)
	return b.must(dir, strings.Replace(string(text), "null", "{}", 1), "call", tool, "-")
}

func (b *built) attach(root string, flags ...string) string {
	b.must("", "", append([]string{"attach", root}, flags...)...)
	return root
}

// unbuilt attaches a new repository with that many source files.
func (b *built) unbuilt(name string, files int) string {
	sources := map[string]string{}
	for i := range files {
		sources[fmt.Sprintf("src/%s%03d.go", name, i)] = fmt.Sprintf("package src\n\nconst N%d = 1\n", i)
	}
	return b.attach(gittest.New(b.t, name, sources), "--locale", "en-US")
}

func (b *built) connect(args ...string) *aoci.Session {
	session, err := aoci.Connect(b.t.Context(), aoci.NewClient(nil), proc.Command(b.exe, append([]string{"mcp"}, args...)...))
	require.NoError(b.t, err)
	b.t.Cleanup(func() { session.Stop(context.Background()) })
	return session
}

// awaitAligned waits for the check that follows an update.
func (b *built) awaitAligned(slug string) (written int) {
	require.Eventually(b.t, func() bool {
		states, _ := b.store.States.Read()
		return states.Of(slug).State == state.Aligned
	}, 2*patience, glance)
	// The check may still be saving its copy of the status.
	require.NoError(b.t, b.store.UpdateStatus(slug, func(*state.Status) {}))
	runs, err := b.store.Runs(slug)
	require.NoError(b.t, err)
	for _, run := range runs {
		written += run.Written
	}
	return written
}

func maintenance(t testing.TB, text string) aocitest.Maintenance {
	m, err := aocitest.ParseMaintenance(text)
	require.NoError(t, err, text)
	return m
}
