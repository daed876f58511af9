package window

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// settledMiB adds up a field of smaps_rollup over a process and its descendants, once they are at rest.
func settledMiB(pid int, field string) float64 {
	time.Sleep(5 * time.Second)
	return treeMiB(strconv.Itoa(pid), regexp.MustCompile(`(?m)^`+field+`:\s+(\d+) kB`))
}

func treeMiB(pid string, field *regexp.Regexp) (total float64) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if match := field.FindSubmatch(rollup); match != nil {
		kib, _ := strconv.ParseFloat(string(match[1]), 64)
		total = kib / 1024
	}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if status, _ := os.ReadFile(process + "/status"); strings.Contains(string(status), "\nPPid:\t"+pid+"\n") {
			total += treeMiB(filepath.Base(process), field)
		}
	}
	return total
}

// BenchmarkMemory sets the tray beside the same app with its web view kept alive, which is what
// a single Wails process costs, and looks for growth over 1,000 checks.
func BenchmarkMemory(b *testing.B) {
	s := store.Open(machinetest.Isolate(b).DataDir)
	session, aoci := desktoptest.Start(b), aocitest.StandIn(b)
	program, _ := desktoptest.InstallApp(b)
	require.NoError(b, proc.Command(program, "install", "--use", aoci.Path).Run())
	require.NoError(b, proc.Command(program, "attach", aocitest.Indexed(b, aoci, "shop")).Run())
	tray := desktoptest.Run(b, proc.Command(program, "open", "--background"))
	session.WaitMenu("shop")
	address, _ := apiclient.Find(s)
	check := func(times int) {
		for range times {
			require.NoError(b, address.Call(b.Context(), "project.check", api.ProjectRef{Project: "shop"}, nil))
		}
	}
	for b.Loop() {
		idle := settledMiB(tray.Pid, "Pss")
		check(100)
		warm := settledMiB(tray.Pid, "Anonymous")
		check(1000)
		b.ReportMetric(settledMiB(tray.Pid, "Anonymous")-warm, "MiB-growth/1000-checks")
		session.ClickMenu("Open AOCI Tray")
		session.WaitWindow(title)
		b.ReportMetric(idle, "MiB-idle")
		b.ReportMetric(settledMiB(tray.Pid, "Pss")/idle, "x-with-web-view")
		session.Screenshot("window-projects")
	}
	session.ClickMenu("Quit")
	desktoptest.Wait(b, "the window to go", func() bool { return webViews() == 0 })
}
