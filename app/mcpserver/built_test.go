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
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/state"
)

// built is the real program on a scratch account that has aoci.
type built struct{ *traytest.Machine }

func build(t testing.TB, program aoci.Program) *built {
	return &built{traytest.New(t, program).WithAoci()}
}

// call makes one call from a shell that stands in dir.
func (b *built) call(dir, tool string, arguments map[string]any) string {
	b.T.Helper()
	text, _ := json.Marshal(arguments)
	return b.In(dir).Typing(strings.Replace(string(text), "null", "{}", 1)).Must("call", tool, "-")
}

func (b *built) attach(root string, flags ...string) string {
	return b.Attach(root, flags...).Root
}

// unbuilt attaches a new repository with that many source files.
func (b *built) unbuilt(name string, files int) string {
	sources := map[string]string{}
	for i := range files {
		sources[fmt.Sprintf("src/%s%03d.go", name, i)] = fmt.Sprintf("package src\n\nconst N%d = 1\n", i)
	}
	return b.attach(gittest.New(b.T, name, sources), "--locale", "en-US")
}

func (b *built) connect(args ...string) *aoci.RunningServer {
	session, err := aoci.Connect(b.T.Context(), aoci.NewClient(nil), proc.Command(b.Program, append([]string{"mcp"}, args...)...))
	require.NoError(b.T, err)
	b.T.Cleanup(func() { session.Stop(context.Background()) })
	return session
}

// awaitAligned waits for the check that follows an update.
func (b *built) awaitAligned(slug string) (written int) {
	require.Eventually(b.T, func() bool {
		states, _ := b.Store.States.Read()
		return states.Of(slug).State == state.Aligned
	}, 2*patience, glance)
	// The check may still be saving its copy of the status.
	require.NoError(b.T, b.Store.UpdateStatus(slug, func(*state.Status) {}))
	runs, err := b.Store.Runs(slug)
	require.NoError(b.T, err)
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
