package browsertest

import (
	"testing"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/git/gittest"
)

func TestTroublesInDSHsFilesAreToldOnceAndMendedInTheWindow(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	for _, profile := range []string{"web", "headless"} {
		gittest.Write(t, discover.ProfileDir(m.DSHHome, profile), "cordis.patch.yml", "[]\n")
	}
	m.attached("shop", gittest.Sample())
	m.attached("blog", gittest.Sample())
	language := m.chooseLanguage()
	m.skipFirstRun()

	m.drive("connection", map[string]any{"patch": discover.PatchPath(m.DSHHome, ""), "language": language})
}
