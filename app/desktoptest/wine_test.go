package desktoptest

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
)

// Every test of these packages runs under Wine.
var wholePackages = []string{"./backend/platform/proc", "./backend/platform/atomicfile", "./backend/store"}

// TestWindowsCodeUnderWine runs each test that stands in a *_windows_test.go file anywhere in the
// checkout, and the wholePackages. Wine has no git.exe and no go tool: such a test runs its own
// executable as a helper, or calls machinetest.Prebuilt(t, "./some/package", "name.exe"), and
// that program is built here first.
func TestWindowsCodeUnderWine(t *testing.T) {
	machinetest.Isolate(t)
	StartForWine(t)
	wine := StartWine(t)
	programs := t.TempDir()
	wine.Env = append(wine.Env, "AOCI_TRAY_TEST_PROGRAMS="+WindowsPath(programs))

	testName := regexp.MustCompile(`(?m)^func (Test\w+)\(\w+ \*testing\.T\)`)
	prebuilt := regexp.MustCompile(`machinetest\.Prebuilt\(\w+, "([^"]+)", "([^"]+)"\)`)
	tests, needed := map[string][]string{}, map[string]string{}
	for file := range strings.Lines(output(t, goTool("list", "-find", "-f", listTestFiles, "./app/...", "./backend/..."))) {
		file = strings.TrimSpace(file)
		dir, _ := filepath.Rel(machinetest.Root(), filepath.Dir(file))
		pkg := "./" + dir
		if !strings.HasSuffix(file, "_windows_test.go") && !slices.Contains(wholePackages, pkg) {
			continue
		}
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range testName.FindAllStringSubmatch(string(source), -1) {
			tests[pkg] = append(tests[pkg], match[1])
		}
		for _, match := range prebuilt.FindAllStringSubmatch(string(source), -1) {
			needed[match[2]] = match[1]
		}
	}
	require.NotEmpty(t, tests)
	for name, pkg := range needed {
		wine.Build(pkg, filepath.Join(programs, name))
	}
	for _, pkg := range slices.Sorted(maps.Keys(tests)) {
		t.Run(strings.TrimPrefix(pkg, "./"), func(t *testing.T) {
			wine.In(t).Test(pkg, "^("+strings.Join(tests[pkg], "|")+")$")
		})
	}
}

const listTestFiles = `{{range .TestGoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}
{{end}}`
