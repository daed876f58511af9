package tray

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	result, err := proc.Run(t.Context(), proc.Spec{Path: program, Args: args})
	require.NoError(t, err)
	require.Zero(t, result.Exit, "%s%s", result.Stdout, result.Stderr)
	return string(result.Stdout)
}

func TestTheMenuFollowsAProjectAndActsOnIt(t *testing.T) {
	s := store.Open(machinetest.Isolate(t).DataDir)
	session, opened, program := desktoptest.Start(t), desktoptest.Browser(t), desktoptest.InstallTray(t)
	aoci := aocitest.Program(t)
	root := aocitest.Indexed(t, aoci, "shop")
	run(t, program, "install", "--use", aoci.Path)
	run(t, program, "attach", root)
	waitForIcon := func(l look) {
		t.Helper()
		desktoptest.Wait(t, "the icon "+string(l), func() bool { return bytes.Equal(session.TrayImage(), l.png()) })
	}
	waitForPage := func(page string) {
		t.Helper()
		desktoptest.Wait(t, "the page "+page, func() bool { return strings.HasSuffix(opened(), "#"+page+"\n") })
	}

	first := desktoptest.Run(t, proc.Command(program))
	waitForPage("/guide")
	session.WaitMenu("shop  —  Up to date")
	waitForIcon(lookCalm)

	// The watcher may still be starting, so keep saving.
	desktoptest.Wait(t, "the edit to be counted", func() bool {
		gittest.Write(t, root, "src/a.go", "package src // "+time.Now().String()+"\n")
		return strings.HasSuffix(session.WaitMenu("shop").Label, "Up to date · 1 edit")
	})
	waitForIcon(lookCalm)
	session.ClickMenu("Check now")
	session.WaitMenu("shop  —  Out of date: 1 file")
	waitForIcon(lookDrifted)

	session.ClickMenu("shop", "Update the index…")
	waitForPage("/project/shop/update")
	session.ClickMenu("shop", "Mute")
	waitForIcon(lookCalm)
	session.ClickMenu("shop", "Turn its notifications on")
	waitForIcon(lookDrifted)

	session.ClickMenu("Snooze", "For 1 hour")
	session.WaitMenu("End the snooze")
	settings, err := s.Settings.Read()
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(time.Hour), settings.Monitor.SnoozedUntil, 10*time.Minute)
	session.ClickMenu("End the snooze")
	session.WaitMenu("Snooze notifications")
	session.ClickMenu("Pause all checks")
	waitForIcon(lookPaused)
	session.ClickMenu("Resume checks")
	waitForIcon(lookDrifted)

	run(t, program, "open", "--", "aoci-tray://open/settings")
	waitForPage("/settings")
	assert.Len(t, session.TrayIcons(), 1, "a second start shows no second icon")

	session.ClickMenu("Quit")
	assert.Zero(t, first.WaitExit())
}

func TestNamesStayTextInAChineseMenuThatOpensUnderThePointer(t *testing.T) {
	machine := machinetest.Isolate(t)
	s := store.Open(machine.DataDir)
	session, opened, program := desktoptest.Start(t), desktoptest.Browser(t), desktoptest.InstallTray(t)
	require.NoError(t, s.Settings.Update(func(settings *store.Settings) error {
		settings.Language, settings.Guide.Done, settings.Monitor.Paused = "zh", true, true
		return nil
	}))
	shown := map[string]string{
		"R&D <b>my_app</b> {count}": "R&D <b>my_app</b> {count}",
		"两\n行\t\x00\u202egpj.exe":   "两 行   gpj.exe",
		strings.Repeat("长", 300):    strings.Repeat("长", maxName-1) + "…",
	}
	require.NoError(t, s.Projects.Update(func(projects *store.Projects) error {
		for name := range shown {
			slug := strings.Repeat("p", len(projects.Items)+1)
			projects.Items = append(projects.Items, store.Project{Slug: slug, Name: name, Root: filepath.Join(machine.Home, slug)})
			require.NoError(t, os.Mkdir(filepath.Join(machine.Home, slug), 0o755))
		}
		return nil
	}))

	tray := desktoptest.Run(t, proc.Command(program))
	for _, label := range shown {
		session.WaitMenu(label + "  —  尚未检查")
	}
	assert.Empty(t, opened(), "a start at login shows no window")

	desktoptest.Wait(t, "the first item to be chosen by hand", func() bool {
		session.Input("mousemove", "16", "16", "click", "1", "sleep", "0.5")
		session.Screenshot("tray-menu")
		session.Input("key", "Down", "Return", "sleep", "0.5", "key", "Escape")
		return strings.Contains(opened(), "#/\n")
	})
	assert.JSONEq(t, `{"stopped": true}`, run(t, program, "quit", "--json"))
	assert.Zero(t, tray.WaitExit())
	assert.JSONEq(t, `{"stopped": false}`, run(t, program, "quit", "--json"))
}

func TestWithNoDesktopTheWayOutIsNamed(t *testing.T) {
	machinetest.Isolate(t)
	for code, program := range map[string]string{
		"no_desktop": desktoptest.InstallTray(t),
		"no_icon":    machinetest.Build(t, machinetest.Program{Package: "./app/aoci-tray", Name: "aoci-tray"}),
	} {
		result, err := proc.Run(t.Context(), proc.Spec{Path: program, Args: []string{"open", "--json"}})
		require.NoError(t, err)
		assert.Equal(t, 3, result.Exit)
		assert.Contains(t, string(result.Stdout), `"code":"`+code+`"`)
		assert.Contains(t, string(result.Stderr), "aoci-tray serve")
	}
}
