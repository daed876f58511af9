package skill

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestDSHOffersTheSkillAndItsCommandRunsFromAnAwkwardFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in program is a shell script")
	}
	m := machinetest.Isolate(t)
	program := filepath.Join(m.Home, "it's $HOME & `more`")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"ran $*\"\n"), 0o755))
	gittest.Write(t, m.DSHHome, "skills/"+Name+"/SKILL.md", string(Text(program)))
	model := dshtest.NewModel(t, dshtest.Steps(dshtest.Call("skill", map[string]any{"name": Name})))

	dshtest.Headless(t, t.TempDir(), "begin")

	assert.Contains(t, model.Requests(dshtest.Chat)[0].Body, "maintain a repository's AOCI index")
	line := regexp.MustCompile(`(?m)^.* call --list$`).FindString(model.Last().LastResult().Text)
	out, err := exec.Command("bash", "-c", line).Output()
	require.NoError(t, err)
	assert.Equal(t, "ran call --list\n", string(out))
}

func TestPowerShellGetsTheCallOperatorAndLiteralQuotes(t *testing.T) {
	assert.Equal(t, `& 'C:\O''Neil’’s $x\aoci-tray-cli.exe'`, invocation("windows", `C:\O'Neil’s $x\aoci-tray-cli.exe`))
}
