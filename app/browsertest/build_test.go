package browsertest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/state"
)

func TestAFirstBuildFromItsPreviewThroughATrialToAFileThatIsLeftOut(t *testing.T) {
	m := newMachine(t)
	dshtest.OnPath(t)
	var mu sync.Mutex
	timesSent := map[string]int{}
	dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		mu.Lock()
		defer mu.Unlock()
		return dshtest.Say(dshtest.Answer(request.Files(), func(file dshtest.File) string {
			timesSent[file.Path]++
			if file.Path == "stubborn.go" {
				return "stubborn.go[??]: F:Tags that no dictionary has | R:- | A:- | S:-"
			}
			return file.Entry()
		}))
	})
	m.command("install")
	language := m.chooseLanguage()
	m.skipFirstRun()
	files := map[string]string{
		"api.pb.go": "package shop\n", "go.sum": "example.com/a v1.0.0 h1:x\n", "photos/cat.png": "\x89PNG\x00",
		"app/[locale]/page.tsx": "export default 1\n", "app/shared/layout.tsx": "export default 2\n",
	}
	const parts = 30
	for i := range parts {
		files[fmt.Sprintf("src/part%d.go", i)] = fmt.Sprintf("package src\n\nconst Part%d = %[1]d\n", i)
	}
	root := gittest.New(t, "shop", files)
	// The parts, api.pb.go, layout.tsx, and the set-up's AGENTS.md and .gitattributes.
	const entries = parts + 4

	m.drive("build", map[string]any{"root": root, "entries": entries, "language": language})

	_, status := m.Project(root)
	assert.Equal(t, state.Aligned, status.State)
	assert.Equal(t, entries+1, status.Entries, "easy.go was not held up")
	for _, never := range []string{"go.sum", "photos/cat.png", "app/[locale]/page.tsx", "app/common/layout.tsx"} {
		assert.NotContains(t, timesSent, never)
	}
	delete(timesSent, "stubborn.go")
	for path, times := range timesSent {
		assert.Equal(t, 1, times, "%s is paid for once", path)
	}
}
