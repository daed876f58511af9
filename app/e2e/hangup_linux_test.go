package e2e

import (
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

func TestClosingTheTerminalOnAWaitingHookLosesNoEdit(t *testing.T) {
	// Under nohup, the command would inherit an ignored signal.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)

	m := traytest.New(t, aocitest.StandIn(t)).WithAoci()
	root := aocitest.Indexed(t, m.Aoci, "app")
	p := m.Attach(root)
	gittest.Write(t, root, "README.md", "My edit.\n")
	aocitest.Fill(t, m.Aoci, root)
	hook := "#!/bin/sh\ngit checkout -- README.md; touch .git/waiting; sleep 60\n"
	gittest.Write(t, root, ".git/hooks/pre-commit", hook)
	require.NoError(t, os.Chmod(filepath.Join(root, ".git/hooks/pre-commit"), 0o755))

	save := proc.Command(m.Program, "save", p.Slug)
	require.NoError(t, save.Start())
	desktoptest.Wait(t, "the hook", func() bool { return paths.Exists(filepath.Join(root, ".git/waiting")) })
	require.NoError(t, save.Process.Signal(syscall.SIGHUP))
	require.EqualError(t, save.Wait(), "exit status 3")
	assert.Equal(t, "My edit.\n", gittest.Read(t, root, "README.md"))
}
