package browsertest

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
	"aocitray/backend/release"
	"aocitray/backend/store"
)

// machine is a scratch account with aoci-tray, a browser, and a release server that has the stand-in.
type machine struct {
	*traytest.Machine
	browser string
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

func newMachine(t testing.TB) *machine {
	browser := findBrowser()
	machinetest.Need(t, browser != "", "chromium")
	machinetest.NeedPrograms(t, "node")
	machinetest.Need(t, paths.Exists(frontend("dist/index.html")) && paths.Exists(frontend("node_modules/playwright-core")), "the built page (go run ./build test builds it)")
	return &machine{traytest.New(t, aocitest.As(t, release.Pinned)).WithReleases(), browser}
}

func put[T any](t testing.TB, doc *store.Doc[T], change func(*T)) {
	require.NoError(t, doc.Update(func(value *T) { change(value) }))
}

// chooseLanguage sets the window's language for a script that knows both. It is English unless
// AOCI_TRAY_TEST_LANGUAGE says "zh", as when the Chinese pictures are made.
func (m *machine) chooseLanguage() string {
	language := cmp.Or(os.Getenv("AOCI_TRAY_TEST_LANGUAGE"), "en")
	put(m.T, m.Store.Settings, func(s *store.Settings) { s.Language = language })
	return language
}

func (m *machine) skipFirstRun() {
	put(m.T, m.Store.Settings, func(s *store.Settings) { s.Guide.Done = true })
}

// command runs aoci-tray. Status 1 only says that a project needs attention.
func (m *machine) command(args ...string) {
	m.T.Helper()
	result := m.Run(args...)
	require.LessOrEqual(m.T, result.Exit, 1, "%s: %s", args, result.Stderr)
}

// attached makes an aligned project of the files.
func (m *machine) attached(name string, files map[string]string) (root string) {
	root = aocitest.IndexedWith(m.T, m.Aoci, name, files)
	m.command("attach", root)
	return root
}

// drive starts the resident and runs a script against it, which finds the facts in "given".
func (m *machine) drive(script string, facts map[string]any) {
	m.T.Helper()
	link, stop := m.Serve()
	defer stop()
	given := map[string]any{"url": link, "browser": m.browser, "home": m.Home, "facts": facts}
	argument, err := json.Marshal(given)
	require.NoError(m.T, err)
	output, err := proc.Command("node", frontend("e2e/"+script+".mjs"), string(argument)).CombinedOutput()
	require.NoError(m.T, err, "%s", output)
	m.T.Logf("%s", output)
}
