package browsertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/desktop/autostart"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/resultsize"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestTheGuideLeadsToAnAttachedProjectWithoutTyping(t *testing.T) {
	m := newMachine(t)
	root := gittest.New(t, "我的 shop", map[string]string{"src/a.go": "package a\n", "legacy/old.go": "package old\n", "README.md": "# Shop\n"})
	workspaces, err := json.Marshal(map[string]any{"tables": map[string]any{"workspaces": map[string]any{"1": map[string]string{"path": root}}}})
	require.NoError(t, err)
	gittest.Write(t, m.DSHHome, "storages/workspace.json", string(workspaces))

	m.drive("guide", map[string]any{"root": root, "bin": m.BinDir})

	_, status := m.Project(root)
	assert.Equal(t, state.NeedsIndex, status.State)
	assert.Contains(t, gittest.Read(t, root, aoci.ConfigFile), "zh-CN")
	assert.NotContains(t, gittest.Read(t, root, aoci.BaselineFile), "legacy/old.go")
	assert.True(t, m.Settings().Guide.Done)
	assert.False(t, m.Settings().StartAtLogin || runtime.GOOS == "linux" && autostart.Enabled(), "start at login was refused")
}

func TestABlockedDownloadIsReplacedByTwoFilesAndAociUpgradesAndRollsBack(t *testing.T) {
	m := newMachine(t)
	const newer = "0.1.0-rc99"
	require.NoError(t, m.Releases.Add(newer, aocitest.Build(t, runtime.GOOS, newer)))
	links := release.New(m.Store).Status().Links
	var files []string
	for _, link := range []string{links.Archive, links.Sums} {
		name := filepath.Base(link)
		gittest.Write(t, m.Home, name, string(m.Releases.File(releasetest.Path(release.Pinned, name))))
		files = append(files, filepath.Join(m.Home, name))
	}
	var asked atomic.Int32
	m.Releases.Misbehave(release.Pinned, func(w http.ResponseWriter, r *http.Request, data []byte) {
		if asked.Add(1) == 1 {
			gittest.Write(t, m.Home, "stalled", "")
			releasetest.Stall(w, r, data)
			return
		}
		releasetest.WebPage(w, r, data)
	})
	plain := filepath.Join(m.Home, "plain")
	gittest.Write(t, plain, "main.py", "print(1)\n")

	m.drive("install", map[string]any{
		"files": files, "newer": newer, "pinned": release.Pinned, "stalled": filepath.Join(m.Home, "stalled"),
		"folders": []string{plain, gittest.New(t, "second", gittest.Sample())},
	})

	assert.DirExists(t, filepath.Join(plain, ".git"))
	assert.FileExists(t, filepath.Join(plain, aoci.RootFile), "withdrawing leaves repositories alone")
	assert.NoFileExists(t, filepath.Join(m.DSHHome, "cordis.patch.yml"))
}

func TestEachStateHasANextStepThatMendsIt(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	files := map[string]string{"a.go": "package a\n", "b.go": "package a // b\n", "a_test.go": "package a\n"}
	hostile := `<img src=x onerror=alert(1)> {count} & "q"`
	if runtime.GOOS == "windows" {
		hostile = "&lt;b&gt; {count} 'q'"
	}
	drifted, tests, deleted := m.attached(hostile, files), m.attached("tests", files), m.attached("deleted", files)
	damaged, moved := m.attached("damaged", files), m.attached("moved", files)
	gittest.Write(t, drifted, hostile+"/"+hostile+".go", "package needle\n")
	gittest.Write(t, tests, "a_test.go", "package a // changed\n")
	require.NoError(t, os.Remove(filepath.Join(deleted, "b.go")))
	require.NoError(t, os.Remove(filepath.Join(damaged, aoci.BaselineFile)))
	require.NoError(t, os.Rename(moved, moved+"-away"))
	gittest.Git(t, deleted, "config", "user.name", "Test")
	gittest.Git(t, deleted, "config", "user.email", "test@example.invalid")
	m.command("check")

	m.drive("steps", map[string]any{"hostile": hostile, "moved": moved + "-away", "patch": filepath.Join(m.DSHHome, "cordis.patch.yml")})

	assert.Equal(t, "D b.go", strings.TrimSpace(gittest.Git(t, deleted, "status", "--porcelain")), "only the index was committed")
	p, _ := m.Project(tests)
	assert.Equal(t, store.Schedule{Hour: 22, Minute: 30, Days: []time.Weekday{1, 2, 3, 4, 5}}, p.Schedule)
	assert.Equal(t, 25, m.Settings().Monitor.Changed)
	assert.FileExists(t, filepath.Join(damaged, aoci.BaselineFile))
}

func TestAConfirmedJobBringsTheIndexUpToDate(t *testing.T) {
	m := newMachine(t)
	dshtest.OnPath(t)
	// The model waits until the script has seen the job's progress.
	goAhead := filepath.Join(m.Home, "go-ahead")
	dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		for !paths.Exists(goAhead) && t.Context().Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
		return dshtest.Writer(request)
	})
	m.command("install")
	root := m.attached("shop", gittest.Sample())
	gittest.Write(t, root, "cart.go", "package shop\n")

	m.drive("job", map[string]any{"goAhead": goAhead, "edited": filepath.Join(root, "cart.go")})

	runs, err := m.Store.Runs("shop")
	require.NoError(t, err)
	jobs := 0
	for _, run := range runs {
		if run.Kind == store.RunJob {
			jobs++
		}
	}
	assert.Equal(t, 1, jobs, "opening the confirmation and closing it starts nothing")
}

func TestAHandConnectedProjectIsTrustedImportedAndTuned(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	root := aocitest.Indexed(t, m.Aoci, "legacy")
	require.NoError(t, m.Aoci.In(root).SetConfig(t.Context(), "overview_delivery.chunk_tokens", "24000"))
	gittest.Write(t, m.DSHHome, "cordis.patch.yml", fmt.Sprintf(`- insert:
    - id: by-hand
      name: '@deepseek-ai/dsh-mcp-client'
      config: {serverName: aoci, transport: stdio, command: '%s', args: ['--repo', '%s', 'mcp']}
`, filepath.Join(m.BinDir, self.Exe("aoci")), root))
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")

	m.drive("import", nil)

	patch := gittest.Read(t, m.DSHHome, "cordis.patch.yml")
	assert.Contains(t, patch, "mcp-aoci-legacy")
	assert.NotContains(t, patch, "by-hand")
	assert.Equal(t, resultsize.MinChunkTokens, resultsize.Read(root).ChunkTokens)
}

func TestAScopeEditIsShownAndApplied(t *testing.T) {
	m := newMachine(t)
	m.Aoci = aocitest.Program(t)
	m.command("install", "--use", m.Aoci.Path)
	root := m.attached("shop", gittest.Sample())
	require.NoError(t, m.Aoci.In(root).Exclude(t.Context(), aoci.Rule{ID: "no-docs", Pattern: "docs", Kind: "directory"}, "test"))
	m.command("check")
	m.drive("scope", nil)
}
