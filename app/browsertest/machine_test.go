package browsertest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// machine is a scratch account with aoci-tray, a browser, and a release server that has the stand-in.
type machine struct {
	machinetest.Machine
	t            *testing.T
	exe, browser string
	aoci         aoci.Program
	releases     *releasetest.Server
	store        *store.Store
}

func frontend(name string) string { return filepath.Join(machinetest.Root(), "frontend", name) }

func findBrowser() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", os.Getenv("ProgramFiles(x86)") + `\Microsoft\Edge\Application\msedge.exe`} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, browser: findBrowser()}
	machinetest.Need(t, m.browser != "", "chromium")
	machinetest.NeedPrograms(t, "node")
	machinetest.Need(t, paths.Exists(frontend("dist/index.html")) && paths.Exists(frontend("node_modules/playwright-core")), "the built page (go run ./build test builds it)")
	m.Machine = machinetest.Isolate(t)
	m.exe = machinetest.Build(t, machinetest.Program{Package: "./app/aoci-tray", Name: self.Exe("aoci-tray")})
	m.aoci = aoci.Program{Path: aocitest.Build(t, runtime.GOOS, release.Pinned), Version: release.Pinned}
	m.releases, m.store = releasetest.New(t, release.Pinned, m.aoci.Path), store.Open(m.DataDir)
	return m
}

// command runs aoci-tray. Status 1 only says that a project needs attention.
func (m *machine) command(args ...string) {
	m.t.Helper()
	result, err := proc.Run(m.t.Context(), proc.Spec{Path: m.exe, Args: args})
	require.NoError(m.t, err)
	require.True(m.t, slices.Contains([]int{0, 1}, result.Exit), "%s: %s", args, result.Stderr)
}

// attached makes an aligned project of the files.
func (m *machine) attached(name string, files map[string]string) (root string) {
	root = aocitest.IndexedWith(m.t, m.aoci, name, files)
	m.command("attach", root)
	return root
}

func (m *machine) project(root string) (store.Project, state.Status) {
	m.t.Helper()
	p, err := m.store.Project(root)
	require.NoError(m.t, err)
	states, err := m.store.States.Read()
	require.NoError(m.t, err)
	return p, states.Of(p.Slug)
}

func (m *machine) settings() store.Settings {
	settings, err := m.store.Settings.Read()
	require.NoError(m.t, err)
	return settings
}

// drive starts the resident and runs a script against it, which finds the facts in "given".
func (m *machine) drive(script string, facts map[string]any) {
	m.t.Helper()
	serve := proc.Command(m.exe, "serve")
	printed, err := serve.StdoutPipe()
	require.NoError(m.t, err)
	require.NoError(m.t, serve.Start())
	defer func() {
		m.command("quit")
		_ = serve.Wait()
	}()
	given := map[string]any{"browser": m.browser, "home": m.Home, "facts": facts}
	require.NoError(m.t, json.NewDecoder(printed).Decode(&given))
	argument, err := json.Marshal(given)
	require.NoError(m.t, err)
	output, err := proc.Command("node", frontend("e2e/"+script+".mjs"), string(argument)).CombinedOutput()
	require.NoError(m.t, err, "%s", output)
	m.t.Logf("%s", output)
}
