package window

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

const title = "^AOCI Tray$"

// webViews counts the web view processes that run in this test's account.
func webViews() (count int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		name, _ := os.ReadFile(process + "/comm")
		if !strings.HasPrefix(string(name), "WebKit") {
			continue
		}
		if env, _ := os.ReadFile(process + "/environ"); strings.Contains(string(env), "AOCI_TRAY_HOME="+os.Getenv("AOCI_TRAY_HOME")+"\x00") {
			count++
		}
	}
	return count
}

func TestTheWindowStartsTheResidentAndLeavesNothingBehind(t *testing.T) {
	s := store.Open(machinetest.Isolate(t).DataDir)
	session := desktoptest.Start(t)
	tray, program := desktoptest.InstallApp(t)
	t.Cleanup(func() { assert.NoError(t, proc.Command(tray, "quit").Run()) })

	window := desktoptest.Run(t, proc.Command(program))
	id := session.WaitWindow(title)
	session.WaitMenu("No projects yet")
	desktoptest.Wait(t, "the window to report its page", func() bool { return strings.Contains(window.Printed(), apiclient.PageShown) })
	assert.Positive(t, webViews())
	session.Screenshot("window")
	session.Input("windowsize", "--sync", id, "900", "600")
	session.CloseWindow(title)
	assert.Zero(t, window.WaitExit())
	assert.Equal(t, size{Width: 900, Height: 600}, lastSize(s))
	desktoptest.Wait(t, "the web view to go", func() bool { return webViews() == 0 })
	_, running := apiclient.Find(s)
	assert.True(t, running, "closing the window leaves the tray")

	session.ClickMenu("Open AOCI Tray")
	session.WaitWindow(title)
	session.ClickMenu("Quit")
	desktoptest.Wait(t, "the window to go with the resident", func() bool { return len(session.Windows(title))+webViews() == 0 })
}

// A page that says what happens to it. Each key asks the window for something.
const probePage = `<!doctype html><html><head></head><body><a href="http://127.0.0.1:1/docs">a link</a><script>
const tell = text => fetch("/api/tell", {method: "POST", body: text});
const native = (name, body) => fetch("/native/" + name, {method: "POST", body: JSON.stringify(body)}).then(r => r.text()).then(tell);
onhashchange = () => tell(location.hash);
addEventListener("native-drop", event => tell("dropped " + event.detail));
onkeydown = ({key}) => ({
	f: () => native("pick-folders", {title: "Probe dialog"}),
	c: () => native("copy", {text: "提示词"}).then(() => runtime.ClipboardGetText()).then(tell),
	l: () => document.querySelector("a").click(),
	d: () => runtime.EventsEmit("wails:file-drop", 1, 1, ["/a", "/b"]),
})[key]?.();
</script></body></html>`

// serveProbe stands in for the resident, and returns a wait for what the page tells.
func serveProbe(t *testing.T, s *store.Store) (waitFor func(text string)) {
	var mu sync.Mutex
	var told []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path == "/api/tell" {
			t.Logf("the page told: %s", text)
			told = append(told, strings.TrimSpace(string(text)))
		}
		fmt.Fprint(w, probePage)
	}))
	t.Cleanup(server.Close)
	unlock, err := filelock.Try(apiclient.LockPath(s))
	require.NoError(t, err)
	t.Cleanup(unlock)
	address, _ := json.Marshal(apiclient.Address{Host: server.Listener.Addr().String()})
	require.NoError(t, atomicfile.Write(apiclient.FilePath(s), address, 0o600))
	return func(text string) {
		t.Helper()
		desktoptest.Wait(t, "the page to tell "+text, func() bool {
			mu.Lock()
			defer mu.Unlock()
			return slices.Contains(told, text)
		})
	}
}

func TestThePageGetsItsRouteDialogsClipboardAndDrops(t *testing.T) {
	machine := machinetest.Isolate(t)
	session, opened := desktoptest.Start(t), desktoptest.Browser(t)
	_, program := desktoptest.InstallApp(t)
	waitFor := serveProbe(t, store.Open(machine.DataDir))

	desktoptest.Run(t, proc.Command(program, "/add"))
	waitFor("#/add")
	id := session.WaitWindow(title)
	desktoptest.Run(t, proc.Command(program, "/project/shop/update")).WaitExit()
	waitFor("#/project/shop/update")
	assert.Len(t, session.Windows(title), 1)

	session.Input("windowactivate", "--sync", id, "key", "c", "l", "d")
	waitFor("提示词")
	waitFor("dropped /a,/b")
	desktoptest.Wait(t, "the link to open in the browser", func() bool { return opened() == "http://127.0.0.1:1/docs\n" })

	session.Input("key", "f")
	session.Input("windowactivate", "--sync", session.WaitWindow("Probe dialog"))
	desktoptest.Wait(t, "the home folder to be chosen", func() bool {
		session.Input("key", "alt+Home", "sleep", "0.5", "key", "alt+o", "sleep", "0.5")
		return len(session.Windows("Probe dialog")) == 0
	})
	waitFor(`{"paths":["` + machine.Home + `"]}`)
}
