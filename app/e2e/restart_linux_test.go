package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/crash"
	"aocitray/backend/machinetest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/store"
)

// processesOf finds our processes that work on this machine's data folder, by their command.
func (m *machine) processesOf(command string) (pids []int) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		line, _ := os.ReadFile(dir + "/cmdline")
		if !strings.Contains(string(line), m.Program+"\x00"+command+"\x00") {
			continue
		}
		environment, _ := os.ReadFile(dir + "/environ")
		if strings.Contains(string(environment), "AOCI_TRAY_HOME="+m.Store.Dir+"\x00") {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			pids = append(pids, pid)
		}
	}
	return pids
}

// signalResident waits for a resident that answers and is not the one at earlier, and signals it.
func (m *machine) signalResident(earlier apiclient.Address, signal syscall.Signal) (address apiclient.Address) {
	desktoptest.Wait(m.T, "a resident", func() bool {
		address, _ = apiclient.Find(m.Store)
		return address != earlier && address.Call(m.T.Context(), "app.ping", api.None{}, nil) == nil
	})
	residents := m.processesOf("serve")
	require.Len(m.T, residents, 1)
	require.NoError(m.T, syscall.Kill(residents[0], signal))
	return address
}

func (m *machine) waitUntilNothingRuns() {
	desktoptest.Wait(m.T, "the resident and its watcher to end", func() bool {
		return len(m.processesOf(crash.WatcherCommand))+len(m.processesOf("serve")) == 0
	})
}

func (m *machine) noticeKeys() (keys []string) {
	notices, _ := m.Store.Notices.Read()
	for _, notice := range notices.Items {
		keys = append(keys, notice.Message.Key)
	}
	return keys
}

// Go answers SIGABRT as it does a panic: it writes the trace, and exits.
func TestACrashLeavesATraceAndTheResidentStartsAgainUpToALimit(t *testing.T) {
	m := &machine{traytest.New(t, aocitest.StandIn(t))}
	m.Serve()
	address := m.signalResident(apiclient.Address{}, syscall.SIGABRT)
	desktoptest.Wait(t, "the notice", func() bool { return len(m.noticeKeys()) > 0 })
	for range 3 {
		address = m.signalResident(address, syscall.SIGABRT)
	}
	m.waitUntilNothingRuns()

	assert.Equal(t, []string{"crash.restarted", "crash.gave_up"}, m.noticeKeys())
	traces, _ := filepath.Glob(m.Store.Path(store.LogsFolder, crash.TracePattern))
	require.Len(t, traces, 4)
	trace, _ := os.ReadFile(traces[0])
	assert.Contains(t, string(trace), "aocitray/app/resident")
}

func TestAResidentThatIsEndedOnPurposeStaysEnded(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		m := &machine{traytest.New(t, aocitest.StandIn(t))}
		m.Serve()
		require.Len(t, m.processesOf(crash.WatcherCommand), 1)
		m.signalResident(apiclient.Address{}, signal)
		m.waitUntilNothingRuns()
		assert.Empty(t, m.noticeKeys(), signal)
	}
}

func TestAPanicInTheWindowsBuildIsRestartedUpToTheLimit(t *testing.T) {
	machinetest.Isolate(t)
	wine := desktoptest.StartWine(t)
	const exe, data = `C:\AOCI Tray\aoci-tray.exe`, `C:\数据 data`
	wine.Env = append(wine.Env, "AOCI_TRAY_HOME="+data)
	wine.Build("./app/e2e/testdata/panicking", wine.Path(exe), "-H=windowsgui")
	desktoptest.Run(t, wine.Command(exe, "serve"))

	s := store.Open(wine.Path(data))
	desktoptest.Wait(t, "the watcher to give up", func() bool {
		notices, _ := s.Notices.Read()
		return slices.ContainsFunc(notices.Items, func(n store.Notice) bool { return n.Message.Key == "crash.gave_up" })
	})
	traces, _ := filepath.Glob(s.Path(store.LogsFolder, crash.TracePattern))
	require.Len(t, traces, 4)
	trace, _ := os.ReadFile(traces[0])
	assert.Contains(t, string(trace), "main.panicOnceListening")
}
