package tray

import (
	"bytes"
	"image/png"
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
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

func TestTheMenuFollowsAProjectAndActsOnIt(t *testing.T) {
	m := traytest.New(t, aocitest.Program(t)).WithAoci()
	session, opened := desktoptest.Start(t), desktoptest.Browser(t)
	root := m.Attach(aocitest.Indexed(t, m.Aoci, "shop")).Root
	waitForIcon := func(l look) {
		t.Helper()
		picture, err := png.Decode(bytes.NewReader(withHardEdges(l.png())))
		require.NoError(t, err)
		desktoptest.Wait(t, "the icon "+string(l), func() bool { return session.TrayShows(picture) })
	}
	waitForPage := func(page string) {
		t.Helper()
		desktoptest.Wait(t, "the page "+page, func() bool { return strings.HasSuffix(opened(), "#"+page+"\n") })
	}

	first := desktoptest.Run(t, proc.Command(m.Program))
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
	assert.WithinDuration(t, time.Now().Add(time.Hour), m.Settings().Monitor.SnoozedUntil, 10*time.Minute)
	session.ClickMenu("End the snooze")
	session.WaitMenu("Snooze notifications")
	session.ClickMenu("Pause everything")
	waitForIcon(lookPaused)
	session.ClickMenu("Resume checks")
	waitForIcon(lookDrifted)

	m.Must("open", "--", "aoci-tray://open/settings")
	waitForPage("/settings")
	assert.Len(t, session.TrayIcons(), 1, "a second start shows no second icon")

	session.ClickMenu("Quit")
	assert.Zero(t, first.WaitExit())
}

func TestNamesStayTextInAChineseMenuThatOpensUnderThePointer(t *testing.T) {
	m := traytest.New(t, aocitest.Program(t))
	session, opened := desktoptest.Start(t), desktoptest.Browser(t)
	require.NoError(t, m.Store.Settings.Update(func(settings *store.Settings) {
		settings.Language, settings.Guide.Done, settings.Monitor.Paused = "zh", true, true
	}))
	shown := map[string]string{
		"R&D <b>my_app</b> {count}": "R&D <b>my_app</b> {count}",
		"两\n行\t\x00\u202egpj.exe":   "两 行   gpj.exe",
		strings.Repeat("长", 300):    strings.Repeat("长", maxName-1) + "…",
	}
	require.NoError(t, m.Store.Projects.Update(func(projects *store.Projects) {
		for name := range shown {
			slug := strings.Repeat("p", len(projects.Items)+1)
			projects.Items = append(projects.Items, store.Project{Slug: slug, Name: name, Root: filepath.Join(m.Home, slug)})
			require.NoError(t, os.Mkdir(filepath.Join(m.Home, slug), 0o755))
		}
	}))

	tray := desktoptest.Run(t, proc.Command(m.Program))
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
	assert.JSONEq(t, `{"stopped": true}`, m.Must("quit", "--json"))
	assert.Zero(t, tray.WaitExit())
	assert.JSONEq(t, `{"stopped": false}`, m.Must("quit", "--json"))
}

func TestEveryPictureCanBeShown(t *testing.T) {
	for _, l := range []look{lookCalm, lookPaused, lookDrifted, lookReview, lookProblem} {
		_, err := png.Decode(bytes.NewReader(withHardEdges(l.png())))
		assert.NoError(t, err, l)
	}
}

func TestWithNoMessageBusTheResidentRunsWithoutAnIcon(t *testing.T) {
	m := traytest.New(t, aocitest.StandIn(t))
	opened := desktoptest.Browser(t)
	t.Setenv("DISPLAY", "no-display")
	tray := desktoptest.Run(t, proc.Command(m.Program))
	desktoptest.Wait(t, "the guide", func() bool { return opened() != "" })
	assert.JSONEq(t, `{"stopped": true}`, m.Must("quit", "--json"))
	assert.Zero(t, tray.WaitExit())
}

func TestTheResidentEndsWithTheDesktopSession(t *testing.T) {
	m := traytest.New(t, aocitest.StandIn(t))
	session := desktoptest.Start(t)
	desktoptest.Browser(t)
	tray := desktoptest.Run(t, proc.Command(m.Program))
	session.WaitMenu("Quit")
	session.LogOut()
	assert.Zero(t, tray.WaitExit())
}

func TestWithNoDesktopTheWayOutIsNamed(t *testing.T) {
	result := traytest.New(t, aocitest.StandIn(t)).Exits(3, "open", "--json")
	assert.Contains(t, result.Stdout, `"code":"no_desktop"`)
	assert.Contains(t, result.Stderr, "aoci-tray serve")
}
