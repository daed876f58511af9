package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/release"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestTheMainJob(t *testing.T) {
	m := newMachine(t, aocitest.Program(t))
	m.Program, _ = desktoptest.InstallApp(t)
	if m.Aoci.Version != release.Pinned {
		// The guide installs the pinned version, and nothing that calls itself otherwise.
		pinned := traytest.Recipe()
		pinned.LDFlags = "-X aocitray/backend/release.Pinned=" + m.Aoci.Version
		require.NoError(t, proc.Command("cp", machinetest.Build(t, pinned), m.Program).Run())
	}
	mainJob(t, m, func() *exec.Cmd { return proc.Command(m.Program) })
}

// mainJob goes from a bare machine to a drift notification, and from that to an aligned index,
// in the real window with the real DSH. m.Program is the program that firstStart starts.
func mainJob(t *testing.T, m *machine, firstStart func() *exec.Cmd) {
	dshtest.OnPath(t)
	// The first build is an agent's, in a conversation. The update is our job's.
	agent := dshtest.Author("aoci-tray", "shop")
	model := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		if request.Kind == dshtest.Packet {
			return dshtest.Writer(request)
		}
		return agent(request)
	})
	desktop := desktoptest.Start(t)
	desktop.StartScreenReader()
	root := gittest.New(t, "shop 商店", gittest.Sample())
	gittest.Write(t, m.DSHHome, "storages/workspace.json", fmt.Sprintf(`{"tables": {"workspaces": {"1": {"path": %q}}}}`, root))
	setClock(t, 12*time.Hour)

	t.Log("the guide installs aoci and attaches the project, with no typing, and resumes when closed")
	tray := desktoptest.Run(t, firstStart())
	require.Eventually(t, func() bool { return len(desktop.TrayIcons()) == 1 }, 15*time.Minute, 100*time.Millisecond, "the icon")
	desktop.Press("Next")
	desktoptest.Wait(t, "the second screen", func() bool { settings, _ := m.Store.Settings.Read(); return settings.Guide.Step != "" })
	desktop.CloseWindow("^AOCI Tray$")
	assert.Empty(t, m.Releases.Requests(), "nothing is downloaded unasked")
	desktop.ClickMenu("Open AOCI Tray")
	desktop.Press("Accept and install")
	desktop.Press("Next")
	desktop.Press("shop 商店")
	desktop.Press("Add the project")
	desktop.Press("Copy the prompt for DSH")
	desktop.Screenshot("main-job-guide")
	desktop.Press("Done")
	status := m.status()
	assert.Equal(t, aoci.Program{Path: filepath.Join(m.BinDir, "aoci"), Version: m.Aoci.Version, SHA256: m.Aoci.SHA256}, status.Aoci)
	require.Equal(t, state.NeedsIndex, status.Projects[0].State)

	t.Log("DSH is offered the nine tools, and its model fills the index")
	require.Zero(t, dshtest.Headless(t, root, "Build the index.").Exit)
	for _, tool := range aoci.ToolNames() {
		assert.Contains(t, model.Last().Tools, "mcp__aoci-tray__"+tool)
	}
	desktop.ClickMenu("Check now")
	desktop.WaitMenu("Everything is up to date")

	t.Log("a file is edited, and the clock passes 03:00")
	m.Must("quit")
	tray.WaitExit()
	three := setClock(t, 3*time.Hour)
	desktoptest.Run(t, proc.Command(m.Program))
	gittest.Write(t, root, "src/a.go", "package src // edited\n")
	time.Sleep(time.Until(three))
	notification := desktop.WaitNotification("shop 商店")
	assert.Contains(t, notification.Body, "src/a.go")
	desktop.WaitMenu("Out of date: 1 file")
	desktop.Screenshot("main-job-notification")
	night := m.runs("shop", func(run store.Run) bool { return run.Trigger == store.TriggerSchedule })
	require.Len(t, night, 1)
	assert.False(t, night[0].StartedAt.Before(three))

	t.Log("its button leads to a confirmation, and the job to an aligned index")
	desktop.ClickButton(notification, "Update the index")
	desktop.WaitWindow("^AOCI Tray$")
	desktop.Press("Start")
	isJob := func(run store.Run) bool { return run.Kind == store.RunJob }
	desktoptest.Wait(t, "the job to end", func() bool { return len(m.runs("shop", isJob)) == 1 })
	assert.Nil(t, m.runs("shop", isJob)[0].Problem)
	m.waitFor("the verdict", func(p engine.ProjectStatus) bool { return p.State == state.Aligned })
	desktop.WaitMenu("Everything is up to date")
	desktop.Screenshot("main-job-aligned")
	m.Must("quit")
}

func (m *machine) runs(slug string, wanted func(store.Run) bool) []store.Run {
	runs, err := m.Store.Runs(slug)
	require.NoError(m.T, err)
	return slices.DeleteFunc(runs, func(run store.Run) bool { return !wanted(run) })
}

// setClock gives the programs started from now on a time zone in which the next whole minute is
// that time of day, and returns that moment. So the product needs no clock of its own for tests.
func setClock(t *testing.T, timeOfDay time.Duration) time.Time {
	const day = 24 * time.Hour
	moment := time.Now().Add(time.Minute).Truncate(time.Minute)
	offset := (timeOfDay-moment.Sub(moment.Truncate(day))+day+day/2)%day - day/2
	// A TZif file with no transitions: the header, one kind of time, and its name.
	zone := append([]byte("TZif"), make([]byte, 32)...)
	for _, number := range []uint32{1, 4, uint32(int32(offset.Seconds()))} {
		zone = binary.BigEndian.AppendUint32(zone, number)
	}
	path := filepath.Join(t.TempDir(), "zone")
	require.NoError(t, os.WriteFile(path, append(zone, "\x00\x00TST\x00"...), 0o644))
	t.Setenv("TZ", path)
	return moment
}
