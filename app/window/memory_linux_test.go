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

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

var pss = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// settledMiB adds up the proportional set size of a process and its descendants, once they are at rest.
func settledMiB(pid int) float64 {
	time.Sleep(5 * time.Second)
	return treeMiB(strconv.Itoa(pid))
}

func treeMiB(pid string) (total float64) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if match := pss.FindSubmatch(rollup); match != nil {
		kib, _ := strconv.ParseFloat(string(match[1]), 64)
		total = kib / 1024
	}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if status, _ := os.ReadFile(process + "/status"); strings.Contains(string(status), "\nPPid:\t"+pid+"\n") {
			total += treeMiB(filepath.Base(process))
		}
	}
	return total
}

// BenchmarkMemory sets the tray beside the same app with its web view kept alive, which is what
// a single Wails process costs.
func BenchmarkMemory(b *testing.B) {
	machinetest.Isolate(b)
	session, aoci := desktoptest.Start(b), aocitest.StandIn(b)
	program, _ := desktoptest.InstallApp(b)
	require.NoError(b, proc.Command(program, "install", "--use", aoci.Path).Run())
	require.NoError(b, proc.Command(program, "attach", aocitest.Indexed(b, aoci, "shop")).Run())
	tray := desktoptest.Run(b, proc.Command(program, "open", "--background"))
	session.WaitMenu("shop")
	for b.Loop() {
		idle := settledMiB(tray.Pid)
		session.ClickMenu("Open AOCI Tray")
		session.WaitWindow(title)
		b.ReportMetric(idle, "MiB-idle")
		b.ReportMetric(settledMiB(tray.Pid)/idle, "x-with-web-view")
		session.Screenshot("window-projects")
	}
	session.ClickMenu("Quit")
	desktoptest.Wait(b, "the window to go", func() bool { return webViews() == 0 })
}
